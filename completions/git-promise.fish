# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_git_promise_global_optspecs
    string join \n f/file= h/help V/version
end

function __fish_git_promise_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_git_promise_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_git_promise_using_subcommand
    set -l cmd (__fish_git_promise_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c git-promise -n "__fish_git_promise_needs_command" -s f -l file -d 'The promises [default: promises.yaml, else .gitvow/promises.yaml, at the repository\'s root]' -r -F
complete -c git-promise -n "__fish_git_promise_needs_command" -s h -l help -d 'Print help'
complete -c git-promise -n "__fish_git_promise_needs_command" -s V -l version -d 'Print version'
complete -c git-promise -n "__fish_git_promise_needs_command" -f -a "check" -d 'Find promises with no backing, a missing parent, or a cycle; exit with 1 if there are any'
complete -c git-promise -n "__fish_git_promise_using_subcommand check" -s f -l file -d 'The promises [default: promises.yaml, else .gitvow/promises.yaml, at the repository\'s root]' -r -F
complete -c git-promise -n "__fish_git_promise_using_subcommand check" -l json -d 'Print JSON'
complete -c git-promise -n "__fish_git_promise_using_subcommand check" -s h -l help -d 'Print help'
