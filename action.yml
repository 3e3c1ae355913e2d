name: Set up Gatewright
description: Builds the gatewright at the ref that you name, keeps it in the cache, and puts it on PATH.
inputs:
  decide-only:
    description: Build only gate, check, hook and verify. That is all that a deploy needs, and it builds sooner.
    default: "false"
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      # The action's own files are the source, so their digest names the build whatever the ref is.
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock crates -type f -print0 | sort -z | xargs -0 shasum -a 256 | shasum -a 256)
        echo "digest=${digest%% *}" >> "$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ~/.cache/gatewright-action
        key: gatewright-${{ steps.source.outputs.digest }}-${{ inputs.decide-only }}-${{ runner.os }}-${{ runner.arch }}
    - shell: bash
      env:
        FEATURES: ${{ inputs.decide-only == 'true' && '--no-default-features' || '' }}
      run: |
        root="$HOME/.cache/gatewright-action"
        test -x "$root/bin/gatewright" ||
          cargo install --locked --path "$GITHUB_ACTION_PATH/crates/gatewright" --root "$root" ${FEATURES:+"$FEATURES"}
        echo "$root/bin" >> "$GITHUB_PATH"
