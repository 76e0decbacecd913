# By existing, this hook replaces what git does under receive.denyCurrentBranch=updateInstead.
refuse() {
    echo "$1" >&2
    exit 1
}
cd "${GIT_WORK_TREE:-..}" || exit
head=$(git rev-parse --quiet --verify HEAD || git hash-object -t tree --stdin </dev/null)
git update-index -q --ignore-submodules --refresh || refuse "Up-to-date check failed"
git diff-files --quiet --ignore-submodules -- || refuse "Working directory has unstaged changes"
git diff-index --quiet --cached --ignore-submodules "$head" -- ||
    refuse "Working directory has staged changes"
git read-tree -u -m "$1" || refuse "Could not update working tree to new HEAD"
