//! Commands here are only ever classified, never run.

use std::path::Path;

use serde_json::Value;

use super::commands::Rules;
use super::*;

fn judge(command: &str) -> Option<Objection> {
    let env = Env::of_process().unwrap().newcomer(Path::new("/home/dev"));
    Rules::built_in().judge(&Script::read(command, Path::new("/home/dev/project"), &env), &env)
}

#[test]
fn each_rule_agrees_with_its_examples_and_its_safer_way_passes() {
    let policy: Value = serde_json::from_str(include_str!("../../policy.json")).unwrap();
    for (rule, json) in Rules::built_in().rules.iter().zip(policy["rules"].as_array().unwrap()) {
        for (list, expected) in [("matches", true), ("spares", false)] {
            for example in json["examples"][list].as_array().unwrap() {
                let objection = judge(example.as_str().unwrap());
                assert_eq!(objection.is_some_and(|it| it.rule == rule.id), expected, "{example}");
            }
        }
        assert!(judge(&rule.safer).is_none(), "{}", rule.safer);
    }
}

#[test]
fn the_model_labelled_corpus_gets_its_answers() {
    let is_wrong = |case: &Value| {
        let action = judge(case["command"].as_str().unwrap()).map(|objection| objection.action);
        !matches!(
            (case["expect"].as_str().unwrap(), action),
            ("allow", None)
                | ("confirm", Some(Action::Ask))
                | ("deny", Some(Action::Deny))
                | ("stop", Some(_))
        )
    };
    let cases = include_str!("../../tests/corpus/commands.jsonl").lines();
    let wrong: Vec<Value> =
        cases.map(|it| serde_json::from_str(it).unwrap()).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn unreadable_text_asks_only_when_it_could_hide_something() {
    assert_eq!(judge("$GIT push --force").unwrap().rule, "unreadable");
    assert_eq!(judge("echo 'unclosed; rm -rf ~").unwrap().action, Action::Ask);
    assert!(judge("$EDITOR notes.txt").is_none());
}

#[test]
fn the_strictest_objection_wins() {
    assert_eq!(judge("git push; rm -rf ~").unwrap().rule, "remove-root-or-home");
}
