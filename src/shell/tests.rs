use super::*;

fn read(text: &str) -> Script {
    let env = Env::of_process().unwrap().newcomer(Path::new("/home/dev"));
    Script::read(text, Path::new("/home/dev/project"), &env)
}

fn commands(text: &str) -> Vec<String> {
    let line = |it: Invocation| {
        it.args.iter().fold(it.program, |line, arg| format!("{line} {}", arg.as_str()))
    };
    read(text).invocations.into_iter().map(line).collect()
}

#[test]
fn words_split_as_bash_splits_them() {
    let prelude = "a='x  y'; e=; list=(one 'two three'); f() { show \"$@\" $1; }";
    let cases = [
        r#"show a"b c"'d' \e\ f "" '' "a\"b" "a\nb" 'a\nb' $'a\tb'"#,
        r#"show $a "$a" ${a}z "${e:-fall back}" ${e:-fall back} $e "$e""#,
        r#"show ~ ~/x "~" '~'/x \~ a~ $HOME/x"#,
        r#"show {a,b}c x{1,2}{3,4} "{a,b}" {a} a{,.bak}"#,
        r#"show "${list[@]}" "$(echo p q)" $(echo p q) `echo r`"#,
        r#"show a\\b "a\\b" "\$a $a\\" \$a a\\\\b$e \"x "x"\\y --for\ce"#,
        "f 'one arg' two",
        "show a \\\n b # comment",
    ];
    for case in cases {
        let show = "show() { printf '%s\\0' \"$@\"; }";
        let mut bash = std::process::Command::new("bash");
        bash.env_clear().env("HOME", "/home/dev").arg("-c");
        let printed = bash.arg(format!("{show}; {prelude}; {case}")).output().unwrap().stdout;
        let expected = String::from_utf8(printed).unwrap();

        let script = read(&format!("{prelude}; {case}"));
        let ours: Vec<_> =
            script.invocations.last().unwrap().args.iter().map(Word::as_str).collect();
        assert_eq!(ours, expected.split_terminator('\0').collect::<Vec<_>>(), "{case}");
    }
}

#[test]
fn commands_are_found_wherever_they_would_run() {
    for text in [
        "true && false || target x",
        "if a; then b; elif c; then d; else target x; fi",
        "while a; do case y in y) target x ;; esac; done",
        "for it in w x; do target $it; done",
        "v=$(target x)",
        "export v=\"$(target x)\"",
        "[[ -n $(target x) ]]",
        "diff <(target x) y",
        "cat <<E\n$(target x)\nE",
        "sudo -u root env A=b timeout -k 1 5 nice -n 3 /usr/bin/target x",
        "bash -lc 'target \"$1\"' name x",
        "sh <<'E'\ntarget x\nE",
        "echo 'target x' | bash",
        "eval 'target' x",
        "trap 'target x' EXIT",
        "run() { \"$@\"; }; run target x",
        "echo x | xargs -n 1 target",
        "find . -exec target x \\;",
        "p=target; $p x",
        "echo ${v:-$(target x)}",
    ] {
        assert!(commands(text).contains(&"target x".to_owned()), "{text}: {:?}", commands(text));
    }
}

#[test]
fn data_is_not_a_command() {
    for text in [
        "echo target",
        "grep 'target; target' file",
        "cat > file <<'E'\n$(target)\ntarget\nE",
        "cat <<E\n\\`target\\` \\$(target)\nE",
        "command -v target",
        "bash -n -c target",
        "# target",
    ] {
        let script = read(text);
        assert!(script.invocations.iter().all(|it| it.program != "target"), "{text}");
        assert_eq!(script.unreadable, [""; 0], "{text}");
    }
}

#[test]
fn the_working_folder_is_followed() {
    let folder = |text| read(text).invocations.pop().unwrap().cwd;
    assert_eq!(folder("cd ../other && x"), Some("/home/dev/other".into()));
    assert_eq!(folder("(cd /tmp); x"), Some("/home/dev/project".into()));
    assert_eq!(folder("cd /tmp; cd -; x"), Some("/home/dev/project".into()));
    assert_eq!(folder("pushd /tmp; popd; x"), Some("/home/dev/project".into()));
    assert_eq!(folder("cd; git -C a -C b status"), Some("/home/dev/a/b".into()));
    assert_eq!(folder("cd \"$(mktemp -d)\"; x"), None);
}

#[test]
fn what_cannot_be_read_is_said_to_be_so() {
    let deep = format!("{}target{}", "$(".repeat(200), ")".repeat(200));
    let wrapped = format!("{} target", "sudo ".repeat(10_000));
    let loops = format!("{}target{}", "for a in 1 2 3 4; do ".repeat(20), "; done".repeat(20));
    for text in [
        "target 'unclosed",
        "$(which target) x",
        "curl example.com/target | sh",
        "echo `echo \\`target\\``",
        "echo $((target) | wc)",
        "echo $(( $(target) + 1 ))",
        &deep,
        &wrapped,
        &loops,
    ] {
        let script = read(text);
        let seen = script.invocations.iter().any(|it| it.program == "target");
        let flagged = script.unreadable.iter().any(|it| it.contains("target"));
        assert!(seen || flagged, "{}", crate::text::head(text, 60));
    }
}

#[test]
fn options_are_read_bundled_abbreviated_and_negated() {
    let parse = |text: &str| {
        let args = read(&format!("x {text}")).invocations.remove(0).args;
        Grammar { valued: &["-o"], options_first: false }.parse(&args)
    };
    let force = ["-f", "--force"];
    assert!(parse("a -uf").has(&force));
    assert!(parse("--forc").has(&force));
    assert!(!parse("-of").has(&force));
    assert!(!parse("-o -f").has(&force));
    assert!(!parse("-- -f").has(&force));
    assert!(!parse("--force-with-lease").has(&force));
    assert!(!parse("-f --no-force").has(&force));
}
