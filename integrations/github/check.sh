# shellcheck shell=bash
# Runs `git vow ci`, hands its reports to the runner, and returns its exit code.

check() {
    local reports=$1 annotations=$2 code=0 arguments=()
    local statuses=(no_contradiction review_required insufficient_evidence)
    mkdir "$reports"
    read -r -d '' -a arguments <<<"$INPUT_ARGUMENTS" || true

    git vow ci --annotations "$annotations" --markdown "$reports/git-vow.md" \
        --html "$reports/git-vow.html" --sarif "$reports/git-vow.sarif" --junit "$reports/junit.xml" \
        ${arguments[@]+"${arguments[@]}"} </dev/null || code=$?

    if [ -e "$reports/git-vow.md" ]; then
        cat "$reports/git-vow.md" >>"$GITHUB_STEP_SUMMARY"
        echo "reports=$reports" >>"$GITHUB_OUTPUT"
    fi
    if [ ! -e "$reports/git-vow.md" ] || [ "$code" -gt 2 ]; then
        echo status=error >>"$GITHUB_OUTPUT"
        fail "git vow ci ended with an error; the log says why"
    fi
    echo "status=${statuses[code]}" >>"$GITHUB_OUTPUT"
    return "$code"
}
