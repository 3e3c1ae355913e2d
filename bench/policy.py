#!/usr/bin/env python3
"""Measures `compile` and the page beside the CLI's five serial steps, and `check` beside `true`.

Usage: AGENTS_CLI_BIN=... bench/policy.py target/release/gatewright

Needs Linux, GNU time and git. Contenders take turns, so that other load falls on all alike.
Run it with no network but loopback, because agents-cli calls out by default.
"""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "policy.md"
# Twenty rules over flags, files, git, variables and time.
TWENTY = """\
Refuse deploys when spent in budget.json exceeds limit.
Deploys require passed in tests.yaml to be at least 100.
Only deploy to us-east1 or europe-west1.
Never deploy to the project shop-legacy.
Never deploy to GKE.
Deploys must not use more than 20 max instances.
Deploy memory must be at most 16Gi.
Deploy cpu must be at most 4.
Every deploy must have the labels team and tier.
Cloud Run deploys must use --ingress internal.
Deploys must not use --no-wait.
Deploys to project shop-prod require README.md to exist and mention "rollback".
Only deploy from the main branch.
No deploys on Sundays after 18:00 Europe/Paris.
No deploys from 2020-12-20 through 2021-01-04 UTC.
Deploys require the environment variable TICKET to be set.
Refuse deploys when .env contains secrets.
Refuse deploys when the Dockerfile runs as root.
The deploy image must start with example.com/shop/.
Warn when a deploy has no owner label.
"""
PROJECT = {
    "agents-cli-manifest.yaml": "region: us-east1\ncreate_params: {deployment_target: cloud_run}\n",
    "budget.json": '{"spent": 1, "limit": 2}',
    "tests.yaml": "passed: 120\n",
    "README.md": "Rollback: deploy the last image.\n",
    ".env": "LOG_LEVEL=info\n",
    "Dockerfile": "FROM python:3.12-slim\nUSER app\n",
}
DEPLOY = ["--", "deploy", "--project", "shop-prod"]


def run(argv: list[str], code: int = 0) -> None:
    done = subprocess.run(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    if done.returncode != code:
        sys.exit(f"{argv} exited {done.returncode}, not {code}")


def spawn(argv: list[str]) -> None:
    """Without subprocess's own overhead, which would flatter a ratio to /bin/true."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    os.waitpid(os.posix_spawn(argv[0], argv, {} | os.environ, file_actions=quiet), 0)


def medians(contenders: dict[str, Callable[[], None]], rounds: int) -> dict[str, float]:
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            started = time.perf_counter()
            contender()
            seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(times) for name, times in seconds.items()}


def measure_compile(binary: str, cli: str) -> None:
    shutil.copy(EXAMPLE, "example.md")
    compile_ = [binary, "compile", "--policy", "example.md"]
    run(compile_)

    def from_nothing() -> None:
        shutil.rmtree(Path.home() / ".gatewright" / "cache")
        Path("example.rules.yaml").unlink()
        run(compile_)

    def five_steps() -> None:
        shutil.rmtree("extensions", ignore_errors=True)
        Path("agents-cli-extensions.yaml").unlink(missing_ok=True)
        run([cli, "extension", "add", "local@out/policy", "--yes"])
        for step in (["extension", "list"], ["info"], ["deploy", "--help"]):
            run([cli, *step])
        run([cli, "deploy"], code=1)

    server = subprocess.Popen([binary, "ui"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert server.stdout
    address = server.stdout.readline().decode().strip().replace("/?", "/api/verify?")
    limits = itertools.count(11)

    def on_the_page() -> None:
        """Each time with another limit, so that no verdict could be a remembered one."""
        policy = EXAMPLE.read_text().replace(" 10 ", f" {next(limits)} ")
        with urllib.request.urlopen(address, json.dumps({"policy": policy}).encode()) as events:
            if json.loads(events.readlines()[-1])["verdict"] != "ACCEPTED":
                sys.exit("the page's compile was not accepted")

    contenders = {
        "add, list, info, deploy --help, blocked deploy": five_steps,
        "compile": lambda: run(compile_),
        "compile, with no cache and no rules file": from_nothing,
        "a second compile on the page": on_the_page,
    }
    try:
        on_the_page()
        times = medians(contenders, rounds=3)
    finally:
        server.terminate()
        server.wait()
    baseline = next(iter(times.values()))
    for name, seconds in times.items():
        print(f"{name}: {seconds:.1f} s, {seconds / baseline:.2f} of the baseline")


def measure_check(binary: str) -> None:
    Path("20.md").write_text(TWENTY.replace("\n", "\n\n"))
    for count in (100, 500, 1000):
        limits = (f"Deploys must not use more than {20 + n} max instances." for n in range(count))
        Path(f"{count}.md").write_text("\n\n".join(limits))
    checks = {}
    for count in (20, 100, 500, 1000):
        run([binary, "draft", "--policy", f"{count}.md"])
        checks[count] = [binary, "check", "--rules", f"{count}.rules.yaml", *DEPLOY]
        decision = subprocess.run([binary, "--json", *checks[count][1:]], capture_output=True)
        if len(json.loads(decision.stdout)["rules"]) != count:
            sys.exit(f"not all {count} rules ran")

    def starting(argv: list[str]) -> Callable[[], None]:
        return lambda: spawn(argv)

    small = medians({"true": starting(["/bin/true"]), "20": starting(checks[20])}, rounds=300)
    large = medians({str(count): starting(checks[count]) for count in (100, 500, 1000)}, rounds=20)
    print(f"/bin/true: {small['true'] * 1000:.2f} ms")
    for count, argv in checks.items():
        seconds = (small | large)[str(count)]
        timed = subprocess.run(["/usr/bin/time", "-f", "%M", *argv], capture_output=True)
        megabytes = int(timed.stderr.split()[-1]) * 1024 / 1e6
        ratio = seconds / small["true"]
        print(f"check, {count} rules: {seconds * 1000:.1f} ms, {ratio:.0f}x, {megabytes:.1f} MB")


def main() -> None:
    binary, cli = str(Path(sys.argv[1]).resolve()), os.environ["AGENTS_CLI_BIN"]
    with tempfile.TemporaryDirectory() as folder:
        home, project = Path(folder, "home"), Path(folder, "project")
        (home / ".agents").mkdir(parents=True)
        (home / ".agents" / ".acli_update_check").write_text(str(int(time.time())))
        project.mkdir()
        os.chdir(project)
        for name, text in PROJECT.items():
            Path(name).write_text(text)
        os.environ.clear()
        os.environ.update(CI="1", DO_NOT_TRACK="1", NO_GCE_CHECK="true", npm_config_offline="true")
        os.environ.update(HOME=str(home), PATH=f"{Path(binary).parent}:/usr/bin:/bin")
        os.environ.update(AGENTS_CLI_BIN=cli)
        run(["git", "init", "--initial-branch", "main"])
        measure_check(binary)
        measure_compile(binary, cli)


if __name__ == "__main__":
    main()
