# Git asks for this hook only where it is configured, and fails without it.
echo "error: cannot find hook 'proc-receive'" >&2
exit 1
