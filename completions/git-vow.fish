# Completes git-vow. Fish's completion for git hands its subcommand of that name on to this.
function __git_vow_offers
    set -l earlier (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    git-vow complete -- git-vow $earlier[2..] "$typed" 2>/dev/null | string match -e ''
end

complete -c git-vow -f -n '__git_vow_offers >/dev/null' -a '(__git_vow_offers)'
