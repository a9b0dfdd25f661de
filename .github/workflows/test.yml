name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  # Never the stand-ins: if JSR is down, the run fails.
  HOOKKIT_STD: jsr

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux
      # The tests of OpenClaw take their Node from conda-forge.
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'macOS'
        run: brew install tmux
      - if: runner.os != 'Windows'
        run: deno task test
      - if: runner.os == 'Linux'
        run: deno task test:hosts
      # The other suites need a POSIX shell.
      - if: runner.os == 'Windows'
        run: deno task test tests/unit && dist/hookkit.exe --version
        shell: bash
