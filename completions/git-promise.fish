# Completes git-promise. Fish's completion for git hands its subcommand of that name on to this.
function __git_promise_offers
    set -l earlier (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    git-vow complete -- git-promise $earlier[2..] "$typed" 2>/dev/null | string match -e ''
end

complete -c git-promise -f -n '__git_promise_offers >/dev/null' -a '(__git_promise_offers)'
