#!/usr/bin/env bash
set -euo pipefail
modules="$(bash npm/tools/install.sh)"
git ls-files -z '*.js' '*.mjs' '*.cjs' |
  NODE_PATH="$modules" xargs -0 "$modules/.bin/eslint" --config npm/tools/eslint.config.cjs --max-warnings 0

check_types() {
  "$modules/.bin/tsc" --noEmit --strict --allowJs --checkJs --skipLibCheck --target es2024 "$@"
}
check_types --module esnext --moduleResolution bundler --lib es2023,dom,dom.iterable --typeRoots /dev/null \
  crates/web/page/scripts/*.js

# Node code is checked in a copy, where it can import the types that are installed outside the checkout.
copy="$(mktemp -d)"
trap 'rm -rf "$copy"' EXIT
cp --parents npm/index.js npm/types.d.ts npm/package.json crates/*/{host,assets}/*.mjs examples/packages/*/*.mjs "$copy"
ln -s "$modules" "$copy/node_modules"
cd "$copy"
check_types --module nodenext --types node npm/index.js crates/*/*/*.mjs examples/packages/*/*.mjs
