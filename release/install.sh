#!/bin/sh
# Installs a released binary of skilltui, once it has the release's checksum.
#
#   SKILLTUI_PREFIX    it goes in bin/ there, and its notices in share/doc/skilltui/ [default: ~/.local]
#   SKILLTUI_RELEASE   the URL that the release's files are under [default: this script's own release]
#   SKILLTUI_SHA256    the checksum that the archive must have; several may be listed
set -eu

fail() {
    echo "skilltui was not installed: $*" >&2
    exit 1
}

target() {
    case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail "there is no binary for $(uname -m); build it with cargo" ;;
    esac
    case $(uname -s) in
    Linux)
        getconf GNU_LIBC_VERSION >/dev/null 2>&1 || fail "the binary needs glibc; build it with cargo"
        echo "$processor-unknown-linux-gnu"
        ;;
    Darwin) echo "$processor-apple-darwin" ;;
    # Windows on Arm runs it too.
    MINGW* | MSYS* | CYGWIN*) echo x86_64-pc-windows-msvc ;;
    *) fail "there is no binary for $(uname -s); build it with cargo" ;;
    esac
}

download() {
    curl --fail --silent --show-error --location --retry 3 --proto-redir =https --output "$scratch/$1" \
        --url "${release%/}/$1" || fail "can't download ${release%/}/$1"
}

checksum() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Nothing runs until the last line, so a download that was cut short does nothing.
main() {
    release=${SKILLTUI_RELEASE:-@RELEASE@}
    case $release in @*) fail "set SKILLTUI_RELEASE to the URL that a release's files are under" ;; esac
    prefix=${SKILLTUI_PREFIX:-$HOME/.local}
    name=skilltui-$(target)
    case $name in *windows*) program=skilltui.exe ;; *) program=skilltui ;; esac
    scratch=$(mktemp -d)
    staged=$prefix/bin/.$$-$program
    trap 'rm -rf "$scratch" "$staged"' EXIT
    trap 'exit 1' HUP INT TERM

    download "$name.tar.gz"
    expected=${SKILLTUI_SHA256:-}
    if [ -z "$expected" ]; then
        download "$name.tar.gz.sha256"
        expected=$(cat "$scratch/$name.tar.gz.sha256")
    fi
    actual=$(checksum <"$scratch/$name.tar.gz")
    [ ${#actual} = 64 ] || fail "checking the download takes sha256sum or shasum"
    echo "$expected" | grep -qiwF "$actual" || fail "$name.tar.gz has the wrong checksum, $actual"

    (cd "$scratch" && tar -xzf "$name.tar.gz")
    mkdir -p "$prefix/bin" "$prefix/share/doc/skilltui"
    mv "$scratch/$name/$program" "$staged"
    version=$("$staged" --version) || fail "the binary does not run on this system; build it with cargo"
    cp "$scratch/$name"/* "$prefix/share/doc/skilltui/"
    mv -f "$staged" "$prefix/bin/$program"
    echo "Installed $version in $prefix/bin"
    case :$PATH: in *:"$prefix/bin":*) ;; *) echo "Add that folder to your PATH." ;; esac
}

main
