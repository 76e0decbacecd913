# Completes git-vow-notes. Fish's completion for git hands its subcommand of that name on to this.
function __git_vow_notes_offers
    set -l earlier (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    git-vow complete -- git-vow-notes $earlier[2..] "$typed" 2>/dev/null | string match -e ''
end

complete -c git-vow-notes -f -n '__git_vow_notes_offers >/dev/null' -a '(__git_vow_notes_offers)'
