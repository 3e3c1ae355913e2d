#!/usr/bin/env bash
set -euo pipefail
modules="$(bash npm/tools/install.sh)"
git ls-files -z '*.js' '*.mjs' '*.cjs' |
  NODE_PATH="$modules" xargs -0 "$modules/.bin/eslint" --config npm/tools/eslint.config.cjs --max-warnings 0
"$modules/.bin/tsc" --noEmit --strict --allowJs --checkJs --module nodenext --target es2023 \
  --typeRoots "$modules/@types" --types node npm/index.js
"$modules/.bin/tsc" --noEmit --strict --allowJs --checkJs --module esnext --moduleResolution bundler --target es2023 \
  --lib es2023,dom,dom.iterable --typeRoots /dev/null crates/web/page/scripts/*.js
