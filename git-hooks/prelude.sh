# Written by `git vow install`, which overwrites edits. `git vow uninstall` removes it.

# Sets $hooks to the folder whose hooks git would run if git-vow were not installed.
find_hooks() {
    git_dir=${GIT_COMMON_DIR:-${GIT_DIR:-.git}}
    if [ -n "$ask_git" ]; then
        # An includeIf sets the path for some repositories only.
        here=$(git config --type=path --get-all core.hooksPath | grep -vxF "${0%/*}" | tail -n 1)
        earlier_hooks=${here:-$earlier_hooks}
    fi
    if [ -n "$earlier_hooks" ]; then
        hooks=$earlier_hooks
    elif [ -d "$git_dir" ] && [ ! -e "$git_dir/commondir" ]; then
        hooks=$git_dir/hooks
    else
        hooks=$(git rev-parse --git-common-dir 2>/dev/null)/hooks
    fi
}

find_hooks
theirs=$hooks/$name

# A tool that was pointed at our folder may have copied this very script there.
has_theirs() {
    [ -f "$theirs" ] && [ -x "$theirs" ] && ! [ "$theirs" -ef "$0" ]
}
