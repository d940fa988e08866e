name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # .ci/run installs Debian packages, as root.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      - name: Prepare Rust and Git
        run: |
          rustup component add clippy rustfmt
          rustup target add wasm32-unknown-unknown
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
