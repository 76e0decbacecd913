# Jobs for git-vow. Copy this file into a project, and name it under `include` in .gitlab-ci.yml.
# They take the project's default `image` and `before_script`. docs/ci.md lists their variables.

.git-vow-install: &git-vow-install |
  git_vow_prefix=$(mktemp -d)
  if [ -n "${GIT_VOW_ARCHIVE:-}" ]; then
    case $GIT_VOW_ARCHIVE in
      https://* | http://*)
        curl --fail --silent --show-error --location --retry 3 \
          --output "$git_vow_prefix/archive" --url "$GIT_VOW_ARCHIVE" ;;
      *) cp -- "$GIT_VOW_ARCHIVE" "$git_vow_prefix/archive" ;;
    esac || exit 3
    git_vow_sum=$(sha256sum <"$git_vow_prefix/archive" | cut -d ' ' -f 1)
    if [ "$git_vow_sum" != "$(printf %s "${GIT_VOW_SHA256:-}" | tr A-F a-f)" ]; then
      echo "The archive's checksum is $git_vow_sum, which is not what GIT_VOW_SHA256 holds."
      exit 3
    fi
    tar -xzf "$git_vow_prefix/archive" -C "$git_vow_prefix" --strip-components=1 || exit 3
  elif [ -n "${GIT_VOW_REPOSITORY:-}" ]; then
    # From there, so that the project's own toolchain file and Cargo settings have no say.
    (cd "$git_vow_prefix" && cargo install --locked --root . --git "$GIT_VOW_REPOSITORY" git-vow) || exit 3
  elif ! command -v git-vow >/dev/null; then
    echo "The image has no git-vow. Set GIT_VOW_ARCHIVE and GIT_VOW_SHA256, or GIT_VOW_REPOSITORY."
    exit 3
  fi
  export PATH="$git_vow_prefix/bin:$PATH"

git-vow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # A merge request shows Code Quality only against a report from its target branch.
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  script:
    - *git-vow-install
    - |
      rm -rf git-vow-reports
      mkdir git-vow-reports
      set -f
      # shellcheck disable=SC2086
      git vow ci --html git-vow-reports/git-vow.html --junit git-vow-reports/junit.xml \
        --code-quality git-vow-reports/code-quality.json \
        ${CI_NODE_INDEX:+--shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"} ${GIT_VOW_ARGUMENTS:-} </dev/null
  artifacts:
    when: always
    expose_as: git-vow
    paths: [git-vow-reports/git-vow.html]
    reports:
      junit: git-vow-reports/junit.xml
      codequality: git-vow-reports/code-quality.json

git-vow-carry:
  rules:
    - if: $GIT_VOW_CARRY == "true" && $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  # It runs none of the project's code.
  before_script: []
  script:
    - *git-vow-install
    - |
      export GIT_COMMITTER_NAME="${GITLAB_USER_NAME:-git-vow}"
      export GIT_COMMITTER_EMAIL="${GITLAB_USER_EMAIL:-git-vow@localhost}"
    - git vow-notes carry --fetch HEAD
    # They all came from this remote, so an intent in one is already published there.
    - git -c vow.pushNotes=intent vow-notes push
