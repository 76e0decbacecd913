# Becomes whatever would have run here without us.
hand_over() {
    if has_theirs; then exec "$theirs" "$@"; fi

    # Git LFS puts its own hook in each repository on first use, and cannot while ours is in the
    # way. Without that hook, a push would leave the large files behind.
    if [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] && command -v git-lfs >/dev/null; then
        exec git lfs pre-push "$@"
    fi
    exit 0
}

if ! [ -x "$git_vow" ]; then
    hand_over "$@"
fi

# Two readers need the list of refs. The dot keeps its last newline from the shell.
updates=$(cat && echo .)
printf %s "${updates%.}" | (hand_over "$@") || exit

# Failing to sign never stops a push.
printf %s "${updates%.}" | "$git_vow" hook git "$name" "$@"
[ $? != 10 ]
