#!/bin/sh
# Stands in for Claude Code in the tests of live runs. Run number N records what it was given in $RUNS/N, and
# does what the Nth word of $REPLIES says; the last word goes for every later run. `says:FILE` answers with the
# JSON string in that file, which lies beside $RUNS.
PATH=/usr/bin:/bin
[ "$1" != --version ] || { echo "${VERSION-2.1.358} (Claude Code)"; exit; }
number=1
until mkdir "$RUNS/$number" 2>/dev/null; do number=$((number + 1)); done
record=$RUNS/$number
cat >"$record/prompt"
printf '%s\n' "$@" >"$record/arguments"
printf '%s' "${USERS_VARIABLE-}" >"$record/variable"
cp .claude/settings.json "$record/settings"
(cd "$TMPDIR"/skilltui-live-* && grep -r '' . --exclude=settings.json) >"$record/files"

reply=$(echo "$REPLIES" | awk -v n="$number" '{ print $(n < NF ? n : NF) }')
case $reply in
nothing)
    echo '{"type":"assistant","message":{"content":[{"type":"text","text":"ok"}]}}'
    echo '{"type":"result","subtype":"success","is_error":false}'
    ;;
says:*)
    printf '{"type":"assistant","message":{"content":[{"type":"text","text":%s}]}}\n' "$(cat "$RUNS/../${reply#says:}")"
    echo '{"type":"result","subtype":"success","is_error":false}'
    ;;
logged-out)
    echo '{"type":"assistant","error":"authentication_failed","message":{"content":[{"text":"Not logged in"}]}}'
    exit 1
    ;;
limited)
    echo '{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"slow down"}'
    exit 1
    ;;
hook)
    echo '{"type":"system","subtype":"hook_started","hook_name":"SessionStart:startup"}'
    echo '{"type":"result","subtype":"success","is_error":false}'
    ;;
crash)
    echo 'unknown option' >&2
    exit 3
    ;;
hang)
    trap '' TERM
    sleep 600 &
    echo "$$ $!" >"$record/started" && mv "$record/started" "$record/processes"
    wait
    ;;
*)
    echo 'a line that is not JSON'
    printf '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Skill","input":{"skill":"%s"}}]}}\n' "$reply"
    echo '{"type":"result","subtype":"error_max_turns","is_error":true}'
    exit 1
    ;;
esac
