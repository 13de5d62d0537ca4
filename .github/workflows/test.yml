name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26.8"
          cache: false
      # Pinned, because each release of clippy has new warnings.
      - name: Install Rust
        shell: bash
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt --no-self-update
          rustup default 1.95
      - name: Lint and test
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: cargo xtask test
      - run: cargo xtask example
