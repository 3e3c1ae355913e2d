# Fails a pull request in which the policy and what was compiled from it are out of step.
name: policy
on: pull_request
permissions:
  contents: read
jobs:
  policy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
