#!/usr/bin/env bash
# Prints the path of a Chromium for the web page's tests, and first installs one if it can.
set -euo pipefail

find_browser() {
  command -v chromium || command -v chromium-browser || command -v google-chrome ||
    command -v "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
}

find_browser && exit
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >&2
  find_browser && exit
fi
echo "The web page's tests need chromium on PATH. Install it, as with: sudo apt-get install chromium" >&2
exit 1
