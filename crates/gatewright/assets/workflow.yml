# Fails a pull request in which the policy and what was compiled from it are out of step.
# Set the repository variable GATEWRIGHT_GIT_URL to where you get Gatewright's source.
name: policy
on: pull_request
permissions:
  contents: read
jobs:
  policy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "${SOURCE:?set the variable GATEWRIGHT_GIT_URL}" gatewright
        env:
          SOURCE: ${{ vars.GATEWRIGHT_GIT_URL }}
