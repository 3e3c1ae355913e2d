#!/usr/bin/env bash
# Installs the pinned JavaScript tools once, and prints their node_modules folder.
set -euo pipefail
cd "$(dirname "$0")"

tools="${GATEWRIGHT_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/gatewright-test-tools}"
folder="$tools/node-$(git hash-object package-lock.json | cut -c1-12)"
if [ ! -d "$folder" ]; then
  # Staged, so that a run that is cut short or races another leaves nothing half done.
  mkdir -p "$tools"
  stage="$(mktemp -d "$folder.XXXXXX")"
  trap 'rm -rf "$stage"' EXIT
  cp package.json package-lock.json "$stage"
  (cd "$stage" && npm ci --omit=optional --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  node -e 'fs.renameSync(...process.argv.slice(1))' "$stage" "$folder" 2>/dev/null || [ -d "$folder" ]
fi
echo "$folder/node_modules"
