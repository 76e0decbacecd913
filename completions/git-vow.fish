# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_git_vow_global_optspecs
    string join \n h/help V/version
end

function __fish_git_vow_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_git_vow_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_git_vow_using_subcommand
    set -l cmd (__fish_git_vow_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c git-vow -n "__fish_git_vow_needs_command" -s h -l help -d 'Print help'
complete -c git-vow -n "__fish_git_vow_needs_command" -s V -l version -d 'Print version'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "verify" -d 'Check a message\'s claims by replaying the tests in a sandbox'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "verdict" -d 'Show the last verdict given in this worktree'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "claims" -d 'List the claims in a message, without checking them'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "capture" -d 'Record the toolchains and packages that the tests run with'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "audit-env" -d 'List what a session installed or exported that nothing declares'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "show" -d 'Show who made a commit and why, and the evidence about it'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "check" -d 'Ask the gate about a shell command, without running it'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "redact" -d 'Copy stdin to stdout with secrets masked, as they are before anything is stored'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "install" -d 'Set up the git hooks and the agents\' hooks, for all of your repositories'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "uninstall" -d 'Undo `git vow install`'
complete -c git-vow -n "__fish_git_vow_needs_command" -f -a "demo" -d 'Watch a scripted agent get caught, in a throwaway repository'
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l transcript -d 'Read the message from a text file; - is stdin' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l session -d 'Take the agent\'s last message from its session\'s .jsonl transcript' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l repo -d 'Check the repository that holds this folder' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l base -d 'Measure the change against this commit' -r
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l test-cmd -d 'Run this shell line at the repository\'s root in place of the detected tests; may be repeated' -r
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l test-timeout -d 'Stop a run after this long' -r
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l changed-coverage -d 'Show which changed lines no test ran, measured in a further run or read from an lcov or Cobertura file' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l recipe -d 'Replay in a clean environment that this recipe sets up; its set-up uses the network' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l setup -d 'How to set up an environment for the replay' -r -f -a "none\t'Install nothing, and use the checkout\'s own (the default)'
auto\t'Install what the manifests and lock files declare into a clean one, using the network'"
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l ci-sha -d 'Read this commit\'s check runs in place of HEAD\'s; implies --ci' -r
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l ci-wait -d 'Wait this long for the check runs to finish; implies --ci' -r
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l markdown -d 'Write Markdown for a pull request to this file, or else to stdout' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l html -d 'Write one self-contained page, with the diff, to this file, or else to stdout' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l no-run -d 'Run nothing; use only passes that are on record for this tree'
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l fresh -d 'Run the tests even if they have passed on this tree before'
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l from-capsule -d 'Replay in a clean environment with the versions that `git vow capture` recorded; installing them uses the network'
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l evidence-pack -d 'Also report coverage, the captured environment, the set-up, and what the session left undeclared'
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l ci -d 'Also read the check runs of HEAD from GitHub, through gh; this uses the network'
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -l json -d 'Print JSON'
complete -c git-vow -n "__fish_git_vow_using_subcommand verify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-vow -n "__fish_git_vow_using_subcommand verdict" -l markdown -d 'Write Markdown for a pull request to this file, or else to stdout' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verdict" -l html -d 'Write one self-contained page, with the diff, to this file, or else to stdout' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand verdict" -l wait -d 'Wait for a replay that is running in the background'
complete -c git-vow -n "__fish_git_vow_using_subcommand verdict" -l short -d 'Print one line'
complete -c git-vow -n "__fish_git_vow_using_subcommand verdict" -l json -d 'Print JSON'
complete -c git-vow -n "__fish_git_vow_using_subcommand verdict" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-vow -n "__fish_git_vow_using_subcommand claims" -l transcript -d 'Read the message from a text file; - is stdin' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand claims" -l session -d 'Take the agent\'s last message from its session\'s .jsonl transcript' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand claims" -l json -d 'Print JSON'
complete -c git-vow -n "__fish_git_vow_using_subcommand claims" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-vow -n "__fish_git_vow_using_subcommand capture" -l export -d 'Also write it to this file, as JSON' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand capture" -l json -d 'Print JSON'
complete -c git-vow -n "__fish_git_vow_using_subcommand capture" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-vow -n "__fish_git_vow_using_subcommand audit-env" -l session -d 'Read this .jsonl transcript' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand audit-env" -l recipe -d 'Count what this recipe installs and sets as declared' -r -F
complete -c git-vow -n "__fish_git_vow_using_subcommand audit-env" -l json -d 'Print JSON'
complete -c git-vow -n "__fish_git_vow_using_subcommand audit-env" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-vow -n "__fish_git_vow_using_subcommand show" -l json -d 'Print JSON'
complete -c git-vow -n "__fish_git_vow_using_subcommand show" -s h -l help -d 'Print help'
complete -c git-vow -n "__fish_git_vow_using_subcommand check" -l json -d 'Print JSON'
complete -c git-vow -n "__fish_git_vow_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-vow -n "__fish_git_vow_using_subcommand redact" -s h -l help -d 'Print help'
complete -c git-vow -n "__fish_git_vow_using_subcommand install" -l agent -d 'Set up this agent, found or not; may be repeated [default: those found]' -r -f -a "claude\t'Claude Code'"
complete -c git-vow -n "__fish_git_vow_using_subcommand install" -l user -d 'For this user (the default)'
complete -c git-vow -n "__fish_git_vow_using_subcommand install" -s y -l yes -d 'Do not ask first'
complete -c git-vow -n "__fish_git_vow_using_subcommand install" -l dry-run -d 'List the changes and make none'
complete -c git-vow -n "__fish_git_vow_using_subcommand install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-vow -n "__fish_git_vow_using_subcommand uninstall" -l user -d 'For this user (the default)'
complete -c git-vow -n "__fish_git_vow_using_subcommand uninstall" -s y -l yes -d 'Do not ask first'
complete -c git-vow -n "__fish_git_vow_using_subcommand uninstall" -l dry-run -d 'List the changes and make none'
complete -c git-vow -n "__fish_git_vow_using_subcommand uninstall" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-vow -n "__fish_git_vow_using_subcommand demo" -s h -l help -d 'Print help (see more with \'--help\')'
