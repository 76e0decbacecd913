status=0
if has_theirs; then "$theirs" "$@" || status=$?; fi

# Git carries on after a post- hook fails, so the commit exists and needs its record.
case $status/$name in 0/* | */post-*) ;; *) exit "$status" ;; esac

# Outside an agent's shell there is nothing to record. Failing to record never stops a commit.
if [ -n "${CLAUDE_CODE_SESSION_ID-}" ] && [ -x "$git_vow" ]; then
    "$git_vow" hook git "$name" "$@" </dev/null
fi
exit "$status"
