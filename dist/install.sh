#!/bin/sh
# Downloads hookkit for Linux or macOS, checks it, and puts it in ~/.local/bin (or $HOOKKIT_BIN_DIR).
# Usage: sh install.sh [ADDRESS]    ADDRESS is the folder that holds the archives and SHA256SUMS.
set -eu

# A release fills this in.
released_at=''

fail() {
  printf 'Cannot install hookkit: %s\n' "$1" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

download() {
  if has curl; then
    curl -fsSL -o "$work/$1" -- "$address/$1"
  elif has wget; then
    wget -q -O "$work/$1" -- "$address/$1"
  else
    fail "it takes curl or wget"
  fi || fail "$address/$1 could not be downloaded"
}

sha256() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# A function, so that a script cut short in a pipe does nothing.
main() {
  address=${1:-$released_at}
  address=${address%/}
  [ -n "$address" ] || fail "give the address of a release, as in: sh install.sh ADDRESS"

  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) fail "there is no build for $(uname -s); on Windows, use install.ps1" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) processor=x64 ;;
    aarch64 | arm64) processor=arm64 ;;
    *) fail "there is no build for $(uname -m)" ;;
  esac
  if [ "$system" = linux ] && has ldd && ldd --version 2>&1 | grep -qi musl; then
    fail "this system's C library is musl, as on Alpine, and hookkit needs glibc"
  fi
  archive=hookkit-$system-$processor.tar.gz
  has sha256sum || has shasum || fail "it takes sha256sum or shasum"

  # Beside the destination, so that the last step is a rename.
  folder=${HOOKKIT_BIN_DIR:-$HOME/.local/bin}
  mkdir -p "$folder"
  work=$(mktemp -d "$folder/.hookkit.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  download SHA256SUMS
  expected=$(tr -d '\r' <"$work/SHA256SUMS" | awk -v name="$archive" '$2 == name { print $1 }')
  [ -n "$expected" ] || fail "this release has no $archive"
  download "$archive"
  [ "$(sha256 <"$work/$archive")" = "$expected" ] || fail "$archive does not match its checksum"
  (cd "$work" && tar -xzof "$archive" hookkit)
  version=$("$work/hookkit" --version) || fail "the program in $archive does not run here"
  mv -f "$work/hookkit" "$folder/hookkit"

  printf 'Installed %s in %s\n' "$version" "$folder"
  case ":$PATH:" in
    *":$folder:"*) echo "Next: hookkit install" ;;
    *) echo "Next: add that folder to your PATH, then run: hookkit install" ;;
  esac
}

main "$@"
