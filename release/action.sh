#!/usr/bin/env bash
# The GitHub Action: installs a released binary and runs the checks. action.yml describes the variables.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]//\\//}")
# GitHub refuses a summary of over 1 MB.
LINES_OF_LINT=400

fail() {
    echo "::error title=skilltui::${1//[$'\r\n%']/ }" >&2
    exit 2
}

summarize() {
    printf '%s\n\n' "$@" >>"$GITHUB_STEP_SUMMARY"
}

install() {
    local version=${INPUT_VERSION:-$(sh "$here/version.sh")} release=$INPUT_RELEASE
    if [ -z "$release" ]; then
        [ -n "$ACTION_REPOSITORY" ] || fail "a local copy of the Action needs the input release"
        release=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v${version#v}
    fi
    # On Windows a drive's colon would split PATH.
    local prefix
    prefix=$(cd "$RUNNER_TEMP" && pwd)/skilltui
    PATH=$prefix/bin:$PATH
    SKILLTUI_RELEASE=$release SKILLTUI_PREFIX=$prefix SKILLTUI_SHA256=$INPUT_SHA256 sh "$here/install.sh" ||
        fail "skilltui could not be installed"
    echo "$RUNNER_TEMP/skilltui/bin" >>"$GITHUB_PATH"
}

is_shallow() {
    [ "$(git rev-parse --is-shallow-repository)" = true ]
}

# Prints the commit that $1 names, here or else on origin. A full clone stays full.
commit_of() {
    git rev-parse --quiet --verify --end-of-options "$1^{commit}" && return
    local options=(--quiet --no-tags)
    ! is_shallow || options+=(--depth=1)
    git fetch "${options[@]}" --end-of-options origin "${1#origin/}" && git rev-parse FETCH_HEAD
}

# Prints the commit at which HEAD left $1. Only the whole history tells.
fork_point() {
    local other
    other=$(commit_of "$1") || return
    ! is_shallow || git fetch --quiet --no-tags --unshallow origin "$other" "$(git rev-parse HEAD)" || return
    git merge-base "$other" HEAD
}

base() {
    # Even in a shallow clone, a commit itself names its parents.
    local parents
    read -ra parents <<<"$(git cat-file commit HEAD | sed -n '/^$/q;s/^parent //p' | tr '\n' ' ')"
    if [[ $INPUT_BASE == *... ]]; then
        fork_point "${INPUT_BASE%...}"
    elif [ -n "$INPUT_BASE" ]; then
        commit_of "$INPUT_BASE" || { is_shallow && git fetch --quiet --unshallow && commit_of "$INPUT_BASE"; }
    elif [[ $GITHUB_REF == refs/pull/*/merge && $(git rev-parse HEAD) == "$GITHUB_SHA" && ${#parents[@]} == 2 ]]; then
        # GitHub merged the pull request into this commit, which may be newer than the event's base.
        commit_of "${parents[0]}"
    elif [ -n "$PULL_REQUEST_BASE" ]; then
        fork_point "$PULL_REQUEST_BASE"
    elif [[ $BEFORE_PUSH != *[1-9a-f]* ]] || ! commit_of "$BEFORE_PUSH"; then
        # A new branch, a rewritten one, or a run that no change started.
        fork_point "origin/$DEFAULT_BRANCH"
    fi
}

check_lint() {
    local status=0 sign=✅
    skilltui lint --format github --level warning "${strictly[@]}" -- "${paths[@]}" || status=$?
    [ $status = 0 ] || sign=❌
    # Indented, it is a block of code, which no text of a skill can close.
    summarize "## $sign Lint" "$({ skilltui lint --level warning "${strictly[@]}" -- "${paths[@]}" 2>&1 || true; } |
        cut -c 1-2000 | sed -n "1,${LINES_OF_LINT}s/^/    /p")"
    return $status
}

check_test() {
    local command=(skilltui test --threshold "$INPUT_THRESHOLD" "${options[@]}")
    local report complaint=$RUNNER_TEMP/skilltui/complaint
    if ! report=$("${command[@]}" --format markdown -- "${paths[@]}" 2>"$complaint") &&
        grep -q '^skilltui: no trigger tests found' "$complaint"; then
        cat "$complaint"
        summarize "## Trigger tests" "There are none."
        return
    fi
    summarize "${report:-## ❌ The trigger tests could not run}"
    "${command[@]}" --format github -- "${paths[@]}"
}

check_diff() {
    local revision report
    if ! revision=$(base); then
        summarize "## ❌ There is no revision to compare with"
        (fail "can't get the revision to compare with; give actions/checkout fetch-depth: 0, or set the input base")
        return
    fi
    report=$(skilltui diff --format markdown "${strictly[@]}" -- "$revision" "${paths[@]}" 2>/dev/null) || true
    summarize "${report:-## ❌ The skills could not be compared}"
    skilltui diff --format github "${strictly[@]}" -- "$revision" "${paths[@]}"
}

options=(--agent "$INPUT_AGENT")
case $INPUT_STRICT in
true) strictly=("${options[@]}" --strict) ;;
false) strictly=("${options[@]}") ;;
*) fail "the input strict is true or false" ;;
esac
paths=()
while read -r path; do
    path=${path%$'\r'}
    [ -z "$path" ] || paths+=("$path")
done <<<"$INPUT_PATH"
# With no PATH, skilltui would check the runner's own skills.
[ ${#paths[@]} != 0 ] || paths=(.)
checks=${INPUT_CHECKS//,/ }
[[ $checks =~ ^[[:space:]]*((lint|test|diff)([[:space:]]+|$))*$ ]] || fail "the input checks takes lint, test and diff"

install
worst=0
for check in $checks; do
    status=0
    case $check in
    lint) check_lint || status=$? ;;
    test) check_test || status=$? ;;
    diff) check_diff || status=$? ;;
    esac
    worst=$((status > worst ? status : worst))
done
exit $worst
