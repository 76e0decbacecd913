# shellcheck shell=bash
# Copies the records of merged pull requests to the commits that the forge made of them.

carry() {
    if ! git config user.email >/dev/null; then
        export GIT_COMMITTER_NAME=${GIT_COMMITTER_NAME:-'github-actions[bot]'}
        export GIT_COMMITTER_EMAIL=${GIT_COMMITTER_EMAIL:-'41898282+github-actions[bot]@users.noreply.github.com'}
    fi
    git vow-notes carry --fetch HEAD || fail "the records were not carried; the log says why"
    # They all came from this remote, so an intent in one is already published there.
    git -c vow.pushNotes=intent vow-notes push ||
        fail "the records were not pushed; the job needs the permission 'contents: write'"
}
