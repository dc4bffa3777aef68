name: Test
on:
  pull_request:
  push: { branches: [main] }
permissions: { contents: read }
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      # One test runs the last release's hub from the history.
      - uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - uses: mamba-org/setup-micromamba@v2
      # The lab's nodes need root, and bridge filtering.
      - run: |
          sudo modprobe br_netfilter
          sudo git config --system --add safe.directory "$PWD"
          sudo --preserve-env=CI env "PATH=$PATH" npm test
