# Two readers need the list of commits.
pairs=$(cat)
status=0
if has_theirs; then printf '%s\n' "$pairs" | "$theirs" "$@" || status=$?; fi
if [ -x "$git_vow" ]; then printf '%s\n' "$pairs" | "$git_vow" hook git "$name" "$@"; fi
exit "$status"
