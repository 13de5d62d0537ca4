#!/usr/bin/env bash
# The first step of action.yml: downloads a release from $RELEASES, verifies it, and puts it on the job's PATH.
set -euo pipefail

fail() {
    echo "::error::$1"
    exit 1
}

version="${VERSION:-$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")}"
version="${version#v}"
[[ "$version" =~ ^[0-9][0-9A-Za-z.+-]*$ ]] || fail "the version must be that of a release, such as 1.2.3"

case "$RUNNER_ARCH" in
    X64) arch=x86_64 ;;
    ARM64) arch=aarch64 ;;
    *) fail "gander has no release for $RUNNER_ARCH" ;;
esac
case "$RUNNER_OS" in
    Linux) system=unknown-linux-gnu suffix=tar.gz ;;
    macOS) system=apple-darwin suffix=tar.gz ;;
    Windows) system=pc-windows-msvc suffix=zip ;;
    *) fail "gander has no release for $RUNNER_OS" ;;
esac
name="gander-$version-$arch-$system"
archive="$name.$suffix"

download() {
    curl --fail --silent --show-error --location --retry 3 --output "$1" "$RELEASES/v$version/$1" ||
        fail "cannot download $1 of release $version"
}

cd "$RUNNER_TEMP"
download "$archive"
expected="${SHA256:-}"
if [[ -z "$expected" ]]; then
    download "$archive.sha256"
    read -r expected _ < "$archive.sha256"
fi
actual="$(if command -v sha256sum > /dev/null; then sha256sum; else shasum -a 256; fi < "$archive")"
[[ "${actual%% *}" == "$expected" ]] || fail "$archive has the wrong checksum: ${actual%% *}"

if [[ "$suffix" == zip ]]; then unzip -qo "$archive"; else tar -xzf "$archive"; fi
echo "$RUNNER_TEMP/$name" >> "$GITHUB_PATH"
echo "name=$name" >> "$GITHUB_OUTPUT"
