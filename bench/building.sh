#!/usr/bin/env bash
# Times the README's first command in a fresh clone of each commit named, one after another.
# Downloads are left out. It needs agents-cli on PATH or in AGENTS_CLI_BIN.
# Usage: bench/building.sh 7ce4a8f HEAD
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for commit in "$@"; do
  clone=$(mktemp -d "$work/clone.XXXXXX")
  git clone --quiet --no-checkout . "$clone"
  git -C "$clone" checkout --quiet "$(git rev-parse "$commit")"
  (
    cd "$clone"
    cargo fetch --quiet --locked
    first=$(grep --max-count 1 '^cargo run ' README.md)
    TIMEFORMAT="$commit: %U s of user and %S s of system CPU time, in %R s"
    time GATEWRIGHT_HOME="$clone/home" bash -c "$first" >report 2>&1
    grep ACCEPTED report
  )
done
