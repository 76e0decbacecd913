# shellcheck shell=bash
# Puts git-vow on PATH, for this step and the job's later ones.

install_program() {
    local sum prefix
    sum=$(printf %s "$INPUT_SHA256" | tr -d '[:space:]' | tr A-F a-f)
    if [ -n "$INPUT_ARCHIVE" ]; then
        [[ $sum =~ ^[0-9a-f]{64}$ ]] ||
            fail "an archive needs the input 'sha256', with its 64 digits from SHA256SUMS"
    elif [ -n "$sum" ]; then
        fail "the input 'sha256' is given, but 'archive' is empty"
    fi

    # A job that uses the action twice installs once.
    prefix=$RUNNER_TEMP/git-vow-${sum:-built}
    if [ ! -e "$prefix/complete" ]; then
        mkdir -p "$prefix"
        if [ -n "$sum" ]; then unpack "$INPUT_ARCHIVE" "$sum" "$prefix"; else build "$prefix"; fi
        "$prefix/bin/git-vow" --version ||
            fail "git-vow does not start here; take the archive for this runner's system and processor"
        touch "$prefix/complete"
    fi
    echo "$prefix/bin" >>"$GITHUB_PATH"
    PATH=$prefix/bin:$PATH
}

unpack() {
    local source=$1 wanted=$2 prefix=$3 found
    local copy=$prefix.tar.gz
    case $source in
        https://* | http://*)
            curl --fail --silent --show-error --location --retry 3 --output "$copy" --url "$source"
            ;;
        *) cp -- "$source" "$copy" ;;
    esac || fail "could not get the archive; the log says why"
    found=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$copy")
    found=${found%% *}
    [ "$found" = "$wanted" ] || fail "the archive's checksum is $found, and not $wanted"
    tar -xzf "$copy" -C "$prefix" --strip-components=1 || fail "the archive is no .tar.gz"
}

build() {
    command -v cargo >/dev/null || fail "there is no Rust to build git-vow with; give the input 'archive'"
    # From there, so that the project's own toolchain file and Cargo settings have no say.
    (cd "$GITHUB_ACTION_PATH/../.." && cargo install --locked --path . --root "$1" --target-dir "$1/target") ||
        fail "git-vow did not build; install the Rust that the log asks for, or give the input 'archive'"
}

# Only on a machine that is thrown away after the job. Where this fails, Landlock serves.
install_sandbox() {
    [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ] && [ "$RUNNER_OS" = Linux ] || return 0
    if ! command -v bwrap >/dev/null; then
        { sudo -n apt-get update -qq && sudo -n apt-get install -y -qq bubblewrap; } || return 0
    fi
    # Ubuntu's AppArmor keeps user namespaces from it.
    bwrap --unshare-all --ro-bind / / true 2>/dev/null ||
        sudo -n sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true
}
