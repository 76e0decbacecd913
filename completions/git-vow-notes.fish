# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_git_vow_notes_global_optspecs
    string join \n evidence json h/help V/version
end

function __fish_git_vow_notes_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_git_vow_notes_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_git_vow_notes_using_subcommand
    set -l cmd (__fish_git_vow_notes_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c git-vow-notes -n "__fish_git_vow_notes_needs_command" -l evidence -d 'Read the evidence, which is kept on trees, in place of the commits\' records'
complete -c git-vow-notes -n "__fish_git_vow_notes_needs_command" -l json -d 'Print JSON'
complete -c git-vow-notes -n "__fish_git_vow_notes_needs_command" -s h -l help -d 'Print help'
complete -c git-vow-notes -n "__fish_git_vow_notes_needs_command" -s V -l version -d 'Print version'
complete -c git-vow-notes -n "__fish_git_vow_notes_needs_command" -f -a "list" -d 'List everything that has records, the most recent first'
complete -c git-vow-notes -n "__fish_git_vow_notes_needs_command" -f -a "show" -d 'Print a commit\'s records, one JSON object a line'
complete -c git-vow-notes -n "__fish_git_vow_notes_using_subcommand list" -l evidence -d 'Read the evidence, which is kept on trees, in place of the commits\' records'
complete -c git-vow-notes -n "__fish_git_vow_notes_using_subcommand list" -l json -d 'Print JSON'
complete -c git-vow-notes -n "__fish_git_vow_notes_using_subcommand list" -s h -l help -d 'Print help'
complete -c git-vow-notes -n "__fish_git_vow_notes_using_subcommand show" -l evidence -d 'Read the evidence, which is kept on trees, in place of the commits\' records'
complete -c git-vow-notes -n "__fish_git_vow_notes_using_subcommand show" -l json -d 'Print JSON'
complete -c git-vow-notes -n "__fish_git_vow_notes_using_subcommand show" -s h -l help -d 'Print help'
