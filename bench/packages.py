#!/usr/bin/env python3
"""Measures `extensions list` beside reading the same files, and `session` beside Node's start.

Usage: bench/packages.py target/release/gatewright

Contenders take turns, so that other load on the machine falls on all alike.
"""

import json
import os
import pty
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PACKAGES = 1000
PACKAGES_IN_A_SESSION = 100
ROUNDS = 31
EXAMPLE = Path(__file__).resolve().parent.parent / "examples/packages/example.repo-notes"
NAMES = ["example.repo-notes", "find_notes", "latest_changes", "note-keeper", "change-summary"]


def fill(root: Path, count: int) -> list[str]:
    """Writes copies of the example package, each with names of its own."""
    sources = [file for file in EXAMPLE.rglob("*") if file.is_file()]
    files = []
    for number in range(count):
        for source in sources:
            path, text = str(source.relative_to(EXAMPLE.parent)), source.read_text()
            for name in NAMES:
                path, text = (one.replace(name, f"{name}{number}") for one in (path, text))
            file = root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
            files.append(str(file))
    return files


def measure(argv: list[str]) -> tuple[float, float]:
    """Wall and CPU time, in milliseconds."""
    started = time.perf_counter()
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL) as child:
        usage = os.wait4(child.pid, 0)[2]
    return (time.perf_counter() - started) * 1e3, (usage.ru_utime + usage.ru_stime) * 1e3


def compare_list(binary: str, home: Path) -> None:
    files = fill(home / "extensions", PACKAGES)
    listing = [binary, "extensions", "list"]
    listed = json.loads(subprocess.check_output([*listing, "--json"]))
    if len(listed["extensions"]) != PACKAGES or listed["diagnostics"]:
        sys.exit("not every package loaded")
    contenders = {
        f"cat of the {len(files)} files": ["cat", *files],
        "list": listing,
        "list --json": [*listing, "--json"],
    }
    rounds = [[measure(argv) for argv in contenders.values()] for _ in range(ROUNDS)]
    medians = [
        [statistics.median(times) for times in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    ]
    base_wall, base_cpu = medians[0]
    for name, (wall, cpu) in zip(contenders, medians, strict=True):
        print(
            f"{name:24} {wall:6.1f} ms ({wall / base_wall:.2f}x)"
            f"  CPU {cpu:6.1f} ms ({cpu / base_cpu:.2f}x)"
        )


def time_to_prompt(binary: str) -> float:
    """Milliseconds until a terminal has the prompt and the status line under it."""
    ours, theirs = pty.openpty()
    started, shown = time.perf_counter(), b""
    with subprocess.Popen([binary, "session"], stdin=theirs, stdout=theirs, stderr=theirs) as child:
        while b"ctrl+d" not in shown:
            shown += os.read(ours, 4096)
        elapsed = time.perf_counter() - started
        child.terminate()
    os.close(ours)
    os.close(theirs)
    if f"{PACKAGES_IN_A_SESSION} packages".encode() not in shown:
        sys.exit("not every package loaded")
    return elapsed * 1e3


def compare_session(binary: str, home: Path) -> None:
    fill(home / "extensions", PACKAGES_IN_A_SESSION)
    os.environ["TERM"] = "xterm-256color"
    # Node reads these certificates at every start, which would flatter the ratio.
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)
    rounds = [(time_to_prompt(binary), measure(["node", "-e", "0"])[0]) for _ in range(ROUNDS)]
    prompt, node = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"session's prompt {prompt:.1f} ms, node -e 0 {node:.1f} ms ({prompt / node:.2f}x)")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    program = os.path.abspath(sys.argv[1])
    for compare in (compare_list, compare_session):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["GATEWRIGHT_HOME"] = folder
            os.chdir(folder)
            compare(program, Path(folder))
