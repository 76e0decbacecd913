name: git-vow
description: Replay a pull request and mark what is open, or carry its records over a squash merge
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: >-
      `ci` checks the change, `carry` copies records to the commits that a merge has made, and
      `install` only puts git-vow on PATH
    default: ci
  arguments:
    description: More arguments for `git vow ci`, split at white space and never read by a shell
    default: ""
  archive:
    description: >-
      The path or URL of a git-vow-VERSION-TARGET.tar.gz. Without one, git-vow is built from this
      action's own checkout
    default: ""
  sha256:
    description: The archive's checksum, as SHA256SUMS gives it
    default: ""
  working-directory:
    description: The checkout of the repository
    default: .

outputs:
  status:
    description: "`no_contradiction`, `review_required`, `insufficient_evidence` or `error`"
    value: ${{ steps.run.outputs.status }}
  reports:
    description: The folder that holds git-vow.html, git-vow.md, git-vow.sarif and junit.xml
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  steps:
    # Inputs go through the environment: in the script's own text they would be code.
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_ARCHIVE: ${{ inputs.archive }}
        INPUT_SHA256: ${{ inputs.sha256 }}
      run: bash "$GITHUB_ACTION_PATH/main.sh"
