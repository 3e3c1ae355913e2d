#!/usr/bin/env python3
"""Counts how often following real scripts interrupts an agent, and times a long Makefile.

Usage: bench/scripts.py target/release/gatewright FOLDER...

Each Makefile, justfile, package.json and shell script under the folders is copied into a project
with the rules below. Every target, recipe, package script and shell script is then assessed.
Nothing is run. Files with the same content count once.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

RULES = """version: 1
agent_rules:
  - {id: run, run: [terraform destroy, kubectl delete namespace, git push --force]}
  - {id: edit, edit: [infra/, migrations/]}
  - {id: read, read: [.env, secrets/]}
"""
TARGET = re.compile(r"^@?([A-Za-z][\w-]*)[^:=\n]*:(?!=)", re.MULTILINE)


def calls(name: str, text: str) -> Iterator[tuple[str, str]]:
    """The kind of each call that the file offers, and its command line."""
    if name == "package.json":
        scripts = json.loads(text).get("scripts")
        yield from (("package scripts", f"npm run '{script}'") for script in scripts or [])
    elif name.endswith(".sh"):
        yield "shell scripts", f"bash '{name}'"
    else:
        runner = "make" if name == "Makefile" else "just"
        targets = dict.fromkeys(TARGET.findall(text))
        yield from ((f"{runner} targets", f"{runner} {target}") for target in targets)


def assess(binary: str, command: str, project: Path) -> dict[str, object]:
    env = {"HOME": str(project.parent), "PATH": os.environ["PATH"]}
    words = [binary, "assess", "--json", command]
    done = subprocess.run(words, cwd=project, env=env, capture_output=True, check=True)
    return dict(json.loads(done.stdout))


def count_interruptions(binary: str, folders: list[Path], project: Path) -> None:
    patterns = ["Makefile", "[Jj]ustfile", "package.json", "*.sh"]
    paths = (path for folder in folders for one in patterns for path in sorted(folder.rglob(one)))
    files = {path.read_text(errors="replace"): path for path in paths if path.is_file()}
    total, stopped = Counter[str](), Counter[str]()
    for text, path in files.items():
        copy = project / path.name
        copy.write_text(text)
        for kind, command in calls(path.name, text):
            answer = assess(binary, command, project)
            total[kind] += 1
            if answer["decision"] != "allow":
                stopped[kind] += 1
                print(f"{answer['decision']}: {path}: {answer['reasons']}")
        copy.unlink()
    for kind, count in total.items():
        print(f"{kind}: {stopped[kind]} of {count} stopped")


def time_a_makefile(binary: str, project: Path) -> None:
    block = "OUT{0} := out/{0}\nFLAGS{0} ?= -O2 $(OUT{0})\n.PHONY: t{0}\nt{0}: {1}\n"
    block += "\t@mkdir -p $(OUT{0})\n\t$(CC) $(FLAGS{0}) -o $(OUT{0})/$@ src/{0}.c\n\n# Next\n"
    blocks = (block.format(n, f"t{n - 1}" if n % 5 else "") for n in range(125))
    (project / "Makefile").write_text("".join(blocks))
    times: dict[str, list[float]] = {"make t124": [], "ninja t124": []}
    for _ in range(200):
        for command, taken in times.items():
            start = time.perf_counter()
            assess(binary, command, project)
            taken.append((time.perf_counter() - start) * 1000)
    followed, plain = (statistics.median(taken) for taken in times.values())
    print(f"Five targets of a 1,000-line Makefile: {followed:.1f} ms; unfollowed: {plain:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folders", type=Path, nargs="*")
    arguments = parser.parse_args()
    binary = str(arguments.binary.resolve())
    # Not in the temporary folder, where deleting anything is harmless.
    with tempfile.TemporaryDirectory(dir=Path.home()) as home:
        project = Path(home, "project")
        for name in [".git/HEAD", ".env", "infra/main.tf", "migrations/1.sql", "src/main.c"]:
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).touch()
        (project / "policy.rules.yaml").write_text(RULES)
        count_interruptions(binary, arguments.folders, project)
        time_a_makefile(binary, project)


if __name__ == "__main__":
    main()
