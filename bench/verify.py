#!/usr/bin/env python3
"""Times `gatewright verify` on a fleet of scaffolded projects, beside sha256sum.

Usage: bench/verify.py GATEWRIGHT [PROJECTS]   (needs agents-cli on PATH)
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
# The files that verify opens in each project.
READ = (
    "agents-cli-extensions.yaml",
    "extensions/policy/**/[!.]*",
    "out/policy/policy.rules.yaml",
    "policy.rules.yaml",
    ".gitignore",
    ".github/workflows/*",
)


def isolate(home: Path, gatewright: Path) -> None:
    """Gives every later command a throwaway home, and keeps the CLI from calling out."""
    path = f"{gatewright.parent}{os.pathsep}{os.environ['PATH']}"
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH=path, CI="1", DO_NOT_TRACK="1", NO_GCE_CHECK="true")
    (home / ".agents").mkdir(parents=True)
    (home / ".agents/.acli_update_check").write_text(str(int(time.time())))


def run(command: list[str], folder: Path) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def scaffold(folder: Path) -> Path:
    """A real project with pipelines, in which the example policy is live."""
    create = "agents-cli create model -y -s -d cloud_run --cicd-runner github_actions"
    run(create.split(), folder)
    project = folder / "model"
    for name in ("policy.md", "policy.rules.yaml"):
        shutil.copy(EXAMPLES / name, project)
    for workflow in project.glob(".github/workflows/*"):
        install = "    steps:\n      - run: pipx install gatewright\n"
        workflow.write_text(workflow.read_text().replace("    steps:\n", install))
    run(["gatewright", "compile", "--policy", "policy.md"], project)
    run(["gatewright", "apply", "out/policy"], project)
    return project


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Wall and processor seconds."""

    def processor() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    started, used = time.perf_counter(), processor()
    run(command, folder)
    return time.perf_counter() - started, processor() - used


def hashing(listing: Path, files: list[Path], projects: list[str]) -> list[str]:
    listing.write_text("".join(f"{project}/{file}\n" for project in projects for file in files))
    return ["xargs", "--arg-file", str(listing), "sha256sum"]


def main() -> None:
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        isolate(folder / "home", Path(sys.argv[1]).resolve())
        model = scaffold(folder)
        projects = [f"fleet/{number}" for number in range(count)]
        for project in projects:
            shutil.copytree(model, folder / project)

        def files(*patterns: str) -> list[Path]:
            found = (path for pattern in patterns for path in model.glob(pattern))
            return [path.relative_to(model) for path in found if path.is_file()]

        read, every = files(*READ), files("**/*")
        commands = {
            "gatewright verify": ["gatewright", "verify", *projects],
            f"sha256sum, the {len(read)} files read": hashing(folder / "read", read, projects),
            f"sha256sum, all {len(every)} files": hashing(folder / "every", every, projects),
        }
        rounds = [[measure(each, folder) for each in commands.values()] for _ in range(ROUNDS)]
        print(f"{count} projects, median of {ROUNDS} interleaved rounds")
        for name, times in zip(commands, zip(*rounds, strict=True), strict=True):
            wall, processor = (statistics.median(each) for each in zip(*times, strict=True))
            print(f"{name:32} {wall:6.3f} s wall {processor:6.3f} s CPU")


if __name__ == "__main__":
    main()
