name: ci
on:
  pull_request:
  push: {branches: [main]}
permissions: {contents: read}
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: "1.26"}
      # The runner has conda, but not on PATH.
      - run: PATH="$PATH:$CONDA/bin" .ci/run
