# Copy this to .github/workflows/git-vow.yml. For OWNER and COMMIT, name a copy of git-vow's
# repository and a commit in it.
name: git-vow
on:
  pull_request:
  merge_group:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  ci:
    if: github.event_name != 'push'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # Install the project's dependencies here, or give the action `arguments: --setup auto`.
      - uses: OWNER/git-vow/integrations/github@COMMIT
        with:
          archive: ${{ vars.GIT_VOW_ARCHIVE }}
          sha256: ${{ vars.GIT_VOW_SHA256 }}
  carry:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: OWNER/git-vow/integrations/github@COMMIT
        with:
          command: carry
          archive: ${{ vars.GIT_VOW_ARCHIVE }}
          sha256: ${{ vars.GIT_VOW_SHA256 }}
