# Written by `git vow install`, which overwrites edits. `git vow uninstall` removes it.
#
# Until there is work for git-vow, nothing here starts a process. The names have a prefix because
# other people's hooks source this text.

vow_hook=${0##*/}
vow_hook=${vow_hook%.legacy}

# The git folder that all of the repository's worktrees share.
vow_git=${GIT_COMMON_DIR:-${GIT_DIR:-.git}}
if [ -f "$vow_git/commondir" ]; then
    IFS= read -r vow_link <"$vow_git/commondir" || :
    case $vow_link in /*) vow_git=$vow_link ;; *) vow_git=$vow_git/$vow_link ;; esac
elif [ ! -d "$vow_git" ]; then
    vow_git=$(git rev-parse --git-common-dir 2>/dev/null) || :
fi

# `git vow status` sees by this that a hook fires. Failing keeps the rest of a chain from running.
vow_answer_probe() {
    if [ "${1-}" = --git-vow-probe ]; then
        "$vow_program" --version >&2
        exit 1
    fi
}

vow_has_work() {
    [ -n "$vow_agent" ] || [ -d "$vow_git/vow" ] || [ -d .gitvow ] || [ "$vow_hook" = pre-push ] ||
        [ -f "$vow_policy" ] || [ -f "${HOME-}/.gitvow/policy.json" ] ||
        [ -f "${XDG_CONFIG_HOME-}/git-vow/policy.json" ]
}

# Gives a command the hook's input, which two readers need.
vow_feed() {
    if [ -n "$vow_input" ]; then vow_print_input | "$@"; else "$@"; fi
}

# A reader may leave it unread, and that is no failure, even in a hook that has set pipefail.
vow_print_input() {
    trap '' PIPE
    printf %s "${vow_input%.}" 2>/dev/null || :
}

# Runs the hook named first, if any, and then git-vow, with the remaining arguments. Never returns.
vow_serve() {
    set +eu
    vow_theirs=$1 vow_status=0 vow_input=
    shift
    # The dot keeps the last newline from the shell.
    case $vow_hook in pre-push | post-rewrite) vow_input=$(cat && echo .) ;; esac
    if [ -n "$vow_theirs" ]; then
        # If that hook leads to another of ours, this tells it that the event is taken.
        export GIT_VOW_SERVING="$vow_theirs"
        vow_feed "$vow_theirs" "$@" || vow_status=$?
        unset GIT_VOW_SERVING
    fi

    # Git carries on after a post- hook fails, so the commit exists and needs its record.
    case $vow_status/$vow_hook in 0/* | */post-*) ;; *) exit "$vow_status" ;; esac

    # Only a refusal stops git. A crash does not, nor does a missing program.
    if [ -x "$vow_program" ]; then
        vow_feed "$vow_program" hook git "$vow_hook" "$@" </dev/null
        if [ $? = 10 ]; then exit 1; fi
    fi
    exit "$vow_status"
}
