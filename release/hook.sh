#!/usr/bin/env sh
# Runs skilltui for pre-commit, in the version that the hook is pinned to. If that is not the one on PATH, its
# released binary is installed, once, in pre-commit's clone of this repository.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sh "$root/release/version.sh")

# The first commit has none before it.
[ "$1" != diff ] || git rev-parse --quiet --verify HEAD >/dev/null || exit 0

PATH=$root/target/hook/bin:$PATH
if [ "$(skilltui --version 2>/dev/null)" != "skilltui $version" ]; then
    origin=$(git config --file "$root/.git/config" remote.origin.url |
        sed -e 's|^git@\([^:]*\):|https://\1/|' -e 's|^ssh://git@|https://|' -e 's|/$||' -e 's|\.git$||')
    SKILLTUI_RELEASE=${SKILLTUI_RELEASE:-$origin/releases/download/v$version} SKILLTUI_PREFIX=$root/target/hook \
        sh "$root/release/install.sh"
    hash -r
fi
exec skilltui "$@"
