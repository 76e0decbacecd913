# Git 2.54 and later run this from their config, before the hook's file and wherever that is.

vow_answer_probe "$@"
vow_has_work || exit 0

# lefthook keeps its copy of our line after the script that it names has gone.
calls_us() {
    [ -x "$1" ] || return
    grep -qs 'Written by .git vow install' "$1" ||
        { [ -f "${1%/*}/../vow-install/join" ] && grep -qs vow-install/join "$1"; }
}

# A file that leads to git-vow takes the event, since it can put the repository's hook first.
file=$(git rev-parse --git-path "hooks/$vow_hook")
if calls_us "$file" || { calls_us "$file.legacy" && grep -qs hook-impl "$file"; }; then exit 0; fi

vow_serve '' "$@"
