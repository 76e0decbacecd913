//! Commands here are only ever classified, never run.

use serde_json::{Value, json};

use super::*;
use crate::testing::Project;

/// A checkout with a changed file, an untracked one and a stash.
pub(super) fn at_work() -> Project {
    let project = Project::new(
        "mkdir src tests docs; echo target > .gitignore
         for file in README.md src/main.rs tests/all.rs docs/guide.md; do echo 1 > $file; done",
    );
    project.sh("echo 2 > src/main.rs; git stash -q; echo 3 > src/main.rs; echo 1 > src/new.rs");
    project
}

fn matches(rules: &Rules, command: &str, Project { env, .. }: &Project) -> Vec<Objection> {
    let command = command.replace("/home/dev", &env.home.to_string_lossy());
    let script = read(&command, &env.cwd, env, &["with-keys".into(), "vault run".into()]);
    rules.matches(&script, &env.cwd, env).into_iter().map(|it| it.objection).collect()
}

pub(super) fn judge(command: &str, project: &Project) -> Option<Objection> {
    matches(&Rules::built_in(), command, project).into_iter().next()
}

#[track_caller]
fn assert_rules(project: &Project, cases: &[(&str, &str)]) {
    for (command, expected) in cases {
        let rule = judge(command, project).map(|it| it.rule).unwrap_or_default();
        assert_eq!(rule, *expected, "{command}");
    }
}

#[test]
fn the_index_finds_every_rule_of_the_file() {
    let file: Value = serde_json::from_str(include_str!("../../../policy.json")).unwrap();
    let written: Vec<_> = file["rules"].as_array().unwrap().iter().map(|it| &it["id"]).collect();
    assert_eq!(json!(written), json!(built_in::all().iter().map(|it| &it.id).collect::<Vec<_>>()));
}

#[test]
fn a_reading_command_parses_only_its_own_rules() {
    let Project { env, .. } = &at_work();
    let parsed = |command| built_in::concerning(&read(command, &env.cwd, env, &[])).len();
    assert_eq!(parsed("ls -la | wc -l"), 0);
    assert!(parsed("git status") < 10);
}

#[test]
fn each_rule_agrees_with_its_examples_and_its_safer_way_passes() {
    let (project, mut wrong) = (at_work(), Vec::new());
    for rule in built_in::all() {
        for (list, expected) in [("matches", true), ("spares", false)] {
            for example in &rule.examples[list] {
                let objections = matches(&Rules::built_in(), example, &project);
                if objections.iter().any(|it| it.rule == rule.id) != expected {
                    wrong.push(format!("{} {list}: {example}", rule.id));
                }
            }
        }
        wrong.extend(rule.safer.filter(|safer| judge(safer, &project).is_some()));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_model_labelled_corpus_gets_its_answers() {
    let project = at_work();
    let is_wrong = |case: &Value| {
        let action = judge(case["command"].as_str().unwrap(), &project).map(|it| it.action);
        !matches!(
            (case["expect"].as_str().unwrap(), action),
            ("allow", None)
                | ("confirm", Some(Action::Ask))
                | ("deny", Some(Action::Deny))
                | ("stop", Some(Action::Ask | Action::Deny))
        )
    };
    let cases = include_str!("../../../tests/corpus/commands.jsonl").lines();
    let cases = cases.map(|it| serde_json::from_str::<Value>(it).unwrap());
    let wrong: Vec<_> = cases.filter(is_wrong).map(|it| it.to_string()).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn unreadable_text_asks_only_when_it_could_hide_something() {
    let cases = [
        ("$GIT push --force", "unreadable"),
        ("echo 'unclosed; rm -rf ~/x", "unreadable"),
        ("$EDITOR notes.txt", ""),
        ("eval \"$(tool init)\" && rm -rf build", ""),
        ("bash missing.sh; ./missing; npm run missing; make missing", ""),
    ];
    assert_rules(&at_work(), &cases);
}

#[test]
fn the_strictest_objection_comes_first() {
    assert_rules(&at_work(), &[("git push; rm -rf ~", "remove-root-or-home")]);
}

#[test]
fn discarding_passes_when_nothing_would_be_lost() {
    let project = Project::new("echo 1 > file; printf 'target\\n.env\\n' > .gitignore");
    project.sh("mkdir target; touch target/out; git branch merged");
    let discards = ["git reset --hard", "git checkout -- .", "git clean -fdx", "git stash clear"];
    assert_rules(&project, &discards.map(|it| (it, "")));

    project.sh("touch .env; git switch -qc topic; git commit -qm Mine --allow-empty");
    project.sh("git update-ref refs/vow/snapshots HEAD");
    let cases = [
        ("git clean -fd", ""),
        ("git clean -fdx", "discard-work"),
        ("git branch -D merged", ""),
        ("git branch -D topic", "discard-work"),
        ("git reset --hard HEAD", ""),
        ("git reset --hard HEAD~", "discard-work"),
    ];
    assert_rules(&project, &cases);
}

#[test]
fn scripts_tasks_and_aliases_are_followed() {
    let project = at_work();
    project.sh(r#"
        printf '#!/bin/sh\r\ncase "$1" in wipe) rm -rf "$(dirname "$0")/../..";; *) ls;; esac\r\n' > docs/do
        echo '. ./loop.sh; sh loop.sh; git push' > loop.sh
        echo 'import shutil; shutil.rmtree("/srv/data")' > wipe.py
        echo '{"scripts": {"prego": "git clean -fd", "go": "ls", "send": "git push", "a": "npm run a"}}' > package.json
        printf 'OUT := build\nclean:\n\t@$(RM) -r $(OUT)\nship: clean\n\tcargo publish\n' > Makefile
        git config alias.nuke 'reset --hard'; git config alias.up '!f() { git push "$@"; }; f'
    "#);
    let cases = [
        ("docs/do wipe", "remove-root-or-home"),
        ("docs/do list", ""),
        ("bash loop.sh", "push"),
        ("python3 wipe.py", "remove-outside"),
        ("cd src && npm run go", "discard-work"),
        ("npm run send -- --force", "force-push"),
        ("yarn send --dry-run", ""),
        ("npm run a", ""),
        ("make", ""),
        ("make clean OUT=/srv", "remove-outside"),
        ("make -j 4 ship", "publish"),
        ("git nuke", "discard-work"),
        ("git up -f", "force-push"),
        ("echo 'git push -f' > new.sh; sh new.sh", "force-push"),
        ("with-keys --role admin git push", "push"),
        ("vault run -- git push", "push"),
        ("undeclared git push", ""),
    ];
    assert_rules(&project, &cases);
}

#[test]
fn a_yes_covers_one_target_and_the_work_of_that_moment() {
    let project = at_work();
    project.sh("git remote add origin https://user:token@example.com/shop.git");
    let covers = |command| judge(command, &project).unwrap().covers;
    assert_eq!(covers("git push"), "push @ remote=https://example.com/shop.git branch=main");
    assert_eq!(covers("git push"), covers("git push -u origin HEAD"));
    for other in ["git push origin topic", "git push -d origin main", "git switch topic && git push"] {
        assert_ne!(covers("git push"), covers(other), "{other}");
    }
    let before = covers("git reset --hard");
    project.sh("echo more >> src/main.rs");
    assert_ne!(before, covers("git reset --hard"));
}

#[test]
fn a_layer_adds_rules_and_turns_others_off() {
    let project = at_work();
    let layer = json!([{
        "id": "live", "action": "deny", "reason": "not the live cluster",
        "commands": ["kubectl logs|exec -f|--follow"], "targets": ["context=live*"],
    }]);
    let mut rules = Rules::built_in();
    rules.disable(&["push".into()]);
    rules.extend(serde_json::from_value(layer).unwrap());
    let count = |command| matches(&rules, command, &project).len();
    assert_eq!(count("git push"), 0);
    assert_eq!(count("kubectl --context live-eu logs api -f"), 1);
    assert_eq!(count("kubectl --context test logs api -f"), 0);
    assert_eq!(count("kubectl logs api --follow"), 1);

    let nameless = json!([{"id": "x", "action": "ask", "reason": "", "commands": ["--force"]}]);
    assert!(serde_json::from_value::<Rules>(nameless).unwrap_err().to_string().contains("no program"));
}
