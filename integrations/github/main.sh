#!/usr/bin/env bash
# The action's one step. It keeps to bash 3.2, which is what macOS has.
set -euo pipefail
# The runner reads the two streams in no fixed order.
exec 2>&1

action=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d "$RUNNER_TEMP/git-vow.XXXXXX")
annotations=$scratch/annotations
: >"$annotations"

# The runner obeys commands in a step's output, and ours quotes commits and tests. So it is told to
# obey none until a word that they cannot know, and only the annotations come after that.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
trap 'printf "\n::%s::\n" "$resume"; cat "$annotations"' EXIT

# The message is always our own text.
fail() {
    echo "::error title=git-vow::$1" >>"$annotations"
    exit 3
}

# shellcheck source-path=SCRIPTDIR
{
    source "$action/install.sh"
    source "$action/check.sh"
    source "$action/carry.sh"
}

case $INPUT_COMMAND in
    ci)
        [ "$GITHUB_EVENT_NAME" != pull_request_target ] ||
            fail "pull_request_target would run a stranger's tests beside your secrets; use pull_request"
        install_program
        install_sandbox
        check "$scratch/reports" "$annotations"
        ;;
    carry)
        install_program
        carry
        ;;
    install)
        install_program
        install_sandbox
        ;;
    *) fail "the input 'command' takes ci, carry or install" ;;
esac
