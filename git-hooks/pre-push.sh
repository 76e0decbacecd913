if has_theirs; then exec "$theirs" "$@"; fi

# Git LFS puts its own hook in each repository on first use, and cannot while ours is in the way.
# Without that hook, a push would leave the large files behind.
if [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] && command -v git-lfs >/dev/null; then
    exec git lfs pre-push "$@"
fi
