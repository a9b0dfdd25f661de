# Linted, but not yet run on GitHub.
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
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests of an upgrade build the last release.
          fetch-depth: 0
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
      - run: deno task test
      - if: runner.os == 'Linux'
        run: deno task test:hosts

  # Each target is built on its own system, and guards the real Claude Code there.
  smoke:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, os: ubuntu-latest }
          - { target: linux-arm64, os: ubuntu-24.04-arm }
          - { target: macos-x64, os: macos-15-intel }
          - { target: macos-arm64, os: macos-latest }
          - { target: windows-x64, os: windows-latest }
    name: smoke ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task release ${{ matrix.target }}
      - run: deno task test tests/unit tests/smoke
      - if: runner.os == 'Windows'
        name: Again without Git Bash
        run: |
          Rename-Item 'C:\Program Files\Git\bin\bash.exe' bash.hidden
          deno task test tests/smoke
