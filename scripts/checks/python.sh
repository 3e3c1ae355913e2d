#!/usr/bin/env bash
set -euo pipefail
ruff check --quiet
ruff format --check --quiet
git ls-files -z '*.py' ':!:*/tests/*' | xargs -0 mypy --no-error-summary
