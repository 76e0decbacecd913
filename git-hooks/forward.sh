# A global core.hooksPath turns off every hook that it does not hold, so we hold them all.
if has_theirs; then exec "$theirs" "$@"; fi
