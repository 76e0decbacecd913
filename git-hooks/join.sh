# A repository's hook sources this first. If there is work, the hook is run again from here, so
# that git-vow comes after all of it.

vow_answer_probe "$@"

case ${GIT_VOW_SERVING-} in
*/"$vow_hook" | */"$vow_hook".legacy) ;;
*)
    case " $vow_served " in *" $vow_hook "*)
        if vow_has_work; then vow_serve "$0" "$@"; fi
        ;;
    esac
    ;;
esac
