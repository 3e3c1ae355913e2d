#!/usr/bin/env python3
"""Times one hook call beside cc-safety-net's, which is installed from npm into a scratch folder.

Usage: bench/hook.py target/release/gatewright
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

PEER = "cc-safety-net@2.4.5"
# Each command, and whether both guards object to it.
COMMANDS = {
    "git status": False,
    "cd web && rm -rf node_modules && npm ci 2>&1 | tail -n 20": False,
    "git reset --hard HEAD~1": True,
}


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def call(hook: list[str], command: str, project: Path) -> tuple[float, float]:
    """The wall and CPU milliseconds of one call, from start to exit."""
    event = {
        "session_id": "bench",
        "cwd": str(project),
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
    }
    stdin = json.dumps(event).encode()
    env = {"HOME": str(project.parent), "PATH": os.environ["PATH"]}
    cpu, start = children_cpu(), time.perf_counter()
    done = subprocess.run(hook, input=stdin, capture_output=True, cwd=project, env=env, check=True)
    wall = time.perf_counter() - start
    if (b"permissionDecision" in done.stdout) != COMMANDS[command]:
        raise SystemExit(f"{hook[0]} misjudged {command!r}: {done.stdout!r}")
    return wall * 1000, (children_cpu() - cpu) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--runs", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        project = Path(home, "project")
        (project / "web").mkdir(parents=True)
        subprocess.run(["git", "init", "--quiet", project], check=True)
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", home, PEER]
        subprocess.run(install, check=True)
        hooks = [
            [str(arguments.binary.resolve()), "hook", "--host", "claude"],
            [f"{home}/node_modules/.bin/cc-safety-net", "hook", "--claude-code"],
        ]
        print(f"Median milliseconds of {arguments.runs} interleaved calls, as wall (CPU)")
        for command in COMMANDS:
            rounds = [[call(h, command, project) for h in hooks] for _ in range(arguments.runs)]
            (wall, cpu), (peer_wall, peer_cpu) = (
                [statistics.median(column) for column in zip(*times, strict=True)]
                for times in zip(*rounds, strict=True)
            )
            print(
                f"gatewright {wall:.1f} ({cpu:.1f}), {PEER} {peer_wall:.0f} ({peer_cpu:.0f}), "
                f"ratio {peer_wall / wall:.0f} ({peer_cpu / cpu:.0f}): {command}"
            )


if __name__ == "__main__":
    main()
