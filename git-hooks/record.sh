status=0
if has_theirs; then "$theirs" "$@" || status=$?; fi

# Git carries on after a post- hook fails, so the commit exists and needs its record.
case $status/$name in 0/* | */post-*) ;; *) exit "$status" ;; esac

[ -x "$git_vow" ] || exit "$status"
"$git_vow" hook git "$name" "$@" </dev/null
if [ $? = 10 ]; then exit 1; fi
exit "$status"
