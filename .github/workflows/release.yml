# A tag such as v0.1.0 runs the full tests, builds the wheels and the small build, and drafts a release that holds them.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  test:
    uses: ./.github/workflows/test.yml
    with:
      full: true

  wheels:
    needs: test
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          maturin-version: v1.17.0
          manylinux: "2_28"
          args: --release --locked --out dist
      - name: The wheel installs, and is the tag's version
        run: |
          pipx install dist/*.whl
          test "$(gatewright --version)" = "gatewright ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  small:
    needs: test
    runs-on: ubuntu-24.04
    # An old C library, so that a vendored copy runs in any build image.
    container: rust:1.95-bullseye
    steps:
      - uses: actions/checkout@v4
      - run: |
          cargo build --release --locked --package gatewright --no-default-features
          cp target/release/gatewright gatewright-small-linux-x86_64
      - uses: actions/upload-artifact@v4
        with:
          name: small
          path: gatewright-small-*

  release:
    needs: [wheels, small]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum ./*.whl gatewright-small-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.whl gatewright-small-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
