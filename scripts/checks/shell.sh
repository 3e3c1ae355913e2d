#!/usr/bin/env bash
set -euo pipefail
git ls-files -z '*.sh' scripts/real-model scripts/test .ci/run | xargs -0 shellcheck
