#!/usr/bin/env python3
"""Times `update` of many projects beside that of one, and `log --replay` of long logs beside jq.

Usage: bench/rollout.py GATEWRIGHT   (needs agents-cli, git and jq on PATH)
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from verify import isolate, run

PROJECTS = 30
RECORDS = (100_000, 1_000_000)
POLICY = "- Only deploy to europe-west1.\n- Memory is capped at {memory}.\n"


def measure(command: list[str], folder: Path) -> str:
    started = time.perf_counter()
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds, code = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
    return f"{seconds:6.2f} s {usage.ru_maxrss / 1024:5.0f} MB, exit {code}"


def publish(source: Path, tag: str, memory: str) -> None:
    (source / "policy.md").write_text(POLICY.format(memory=memory))
    run(["gatewright", "draft"], source)
    commit = "git -c user.name=bench -c user.email=bench@example.com commit -qm policy"
    run(["sh", "-c", f"git init -q -b main && git add -A && {commit} && git tag {tag}"], source)


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        isolate(folder / "home", Path(sys.argv[1]).resolve())
        source, model = folder / "acme", folder / "model"
        source.mkdir()
        publish(source, "v1", "8Gi")
        publish(source, "v2", "2Gi")
        run(["agents-cli", "create", "model", "-y", "-s", "-p", "-d", "cloud_run"], folder)
        (model / "policy.md").write_text(f"---\nextends: file://{source}#v1\n---\n")
        run(["gatewright", "compile", "--out", "extensions"], model)
        run(["gatewright", "apply", "extensions/policy"], model)
        for count in (1, PROJECTS):
            projects = [f"{count}/{number}" for number in range(count)]
            for project in projects:
                shutil.copytree(model, folder / project)
            update = ["gatewright", "update", "--to", "v2", *projects]
            print(f"update of {count:<9}", measure(update, folder))

        deploy = ["deploy", "--project", "shop", "--region", "europe-west1"]
        run(["env", "AGENTS_CLI_BIN=/bin/true", "gatewright", "gate", "--", *deploy], model)
        record = (folder / "home/.gatewright/decisions.jsonl").read_text().splitlines()[0]
        own_id = record.split('"id":"')[-1][:16]
        for count in RECORDS:
            with (folder / "long.jsonl").open("w") as log:
                log.writelines(record.replace(own_id, f"{n:016x}") + "\n" for n in range(count))
            replay = ["gatewright", "log", "--from", "long.jsonl", "--replay"]
            print(f"replay of {count:<9}", measure([*replay, "acme/policy.rules.yaml"], folder))
            print(f"jq of {count:<13}", measure(["jq", ".outcome", "long.jsonl"], folder))


if __name__ == "__main__":
    main()
