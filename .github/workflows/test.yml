name: test
on:
  pull_request:
  push:
    branches: [main]
  workflow_call:
    inputs:
      full:
        type: boolean
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      # Some tests mount a small disk in a user namespace, which Ubuntu restricts.
      - if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/test ${{ inputs.full && '--full' || '' }}
