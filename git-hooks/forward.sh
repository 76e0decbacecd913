# A hooks path turns off every hook that it does not hold, so ours holds a stand-in for each.

# The folder whose hooks git would run if ours were not in the way.
hooks=${earlier_hooks:-$vow_git/hooks}
if [ -n "$ask_git" ]; then
    while IFS= read -r path; do
        case $path in
        "$installation/hooks") hooks=${replaced_hooks:-$hooks} ;;
        "$installation/all-hooks" | */vow-install/hooks) ;;
        *) hooks=${path:-/dev/null} ;;
        esac
    done <<END
$(git config --type=path --get-all core.hooksPath || printf %s "$installation/hooks")
END
fi

# A tool that was pointed at our folder may have copied this very script there.
theirs=$hooks/$vow_hook
if [ ! -f "$theirs" ] || [ ! -x "$theirs" ] || [ "$theirs" -ef "$0" ]; then theirs=; fi

# From its next command on, git takes this repository's hooks from the folder that has them all.
enlist() {
    pattern=$(git rev-parse --path-format=absolute --git-common-dir | sed 's/[][*?\\]/\\&/g')
    for git_dir in "$pattern" "$pattern/worktrees/*"; do
        git config --file "$registry" "includeIf.gitdir:$git_dir.path" all-hooks.config
    done
}

# These slow git down or change it by existing, so only a repository that has them gets them.
for costly in $costly_hooks; do
    if [ -x "$hooks/$costly" ] && [ ! -e "${0%/*}/$costly" ]; then
        if [ -n "$registry" ]; then enlist; else cp "$0" "${0%/*}/$costly"; fi 2>/dev/null
    fi
done

# Git LFS puts its hooks in each repository on first use, and cannot while ours are in the way.
# With them in their place, it goes on uploading when ours are gone.
case $vow_hook in post-checkout | post-commit | post-merge | pre-push)
    if [ -d "$vow_git/lfs/objects" ] && [ ! -e "$hooks/pre-push" ] && [ "$hooks" != /dev/null ] &&
        command -v git-lfs >/dev/null; then
        case $hooks in /*) place=$hooks ;; *) place=$PWD/$hooks ;; esac
        git -c core.hooksPath="$place" lfs update </dev/null >/dev/null 2>&1
    fi
    ;;
esac

# For this push, and wherever they could not be put.
# shellcheck disable=SC2317,SC2329
upload_large_files() {
    if [ -d "$vow_git/lfs/objects" ] && command -v git-lfs >/dev/null; then git lfs pre-push "$@"; fi
}
if [ -z "$theirs" ] && [ "$vow_hook" = pre-push ]; then theirs=upload_large_files; fi

vow_answer_probe "$@"

case " $vow_served " in *" $vow_hook "*)
    if [ "${GIT_VOW_SERVING-}" != "$0" ] && vow_has_work; then vow_serve "$theirs" "$@"; fi
    ;;
esac
case $theirs in */*) exec "$theirs" "$@" ;; ?*) "$theirs" "$@" ;; esac
