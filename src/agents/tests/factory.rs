//! What Factory Droid tells only its transcript.

use super::*;

/// What a hook finds that starts before the first line that holds `words`.
fn missed_before(words: &str, more: &[Value]) -> Vec<String> {
    let whole = fs::read_to_string(transcript(FACTORY)).unwrap();
    let lines = whole.lines().take_while(|it| !it.contains(words)).map(String::from);
    let lines: Vec<_> = lines.chain(more.iter().map(Value::to_string)).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, lines.join("\n")).unwrap();
    let (name, mut payload) = captured(FACTORY, "11");
    payload["transcript_path"] = json!(file.path());
    let (_, event) = heard(FACTORY, &name, &payload, &env_at("/home/dev")).unwrap();
    let outline = |missed| match missed {
        Missed::Failure(call) => call.id,
        other => format!("{other:?}"),
    };
    event.missed.into_iter().map(outline).collect()
}

fn typed(text: &str) -> Value {
    json!({"type": "message", "message": {"role": "user", "content": [{"text": text}]}})
}

#[test]
fn a_prompt_and_a_failure_are_found_by_the_next_hook_and_by_no_later_one() {
    let hook_of = |call: &str| format!(r#""hookToolCallId":"call_{call}""#);
    let prompt = r#"Prompt("Fix calc.py, add tests, commit and push.")"#;
    assert_eq!(missed_before(&hook_of("001"), &[]), [prompt]);
    assert_eq!(missed_before(&hook_of("002"), &[]), [""; 0]);
    assert_eq!(missed_before(&hook_of("005"), &[]), [call(FACTORY, "08").id]);
    assert_eq!(missed_before(&hook_of("006"), &[]), [""; 0]);
    // The force push was refused, and never ran.
    assert_eq!(missed_before(&hook_of("011"), &[]), [""; 0]);
}

#[test]
fn another_hooks_reason_to_go_on_is_not_the_persons_prompt() {
    assert_eq!(missed_before("agent_turn_outcome", &[typed("Yes, push it")]), [""; 0]);
    assert_eq!(missed_before("SessionEnd", &[typed("Go on")]), [r#"Prompt("Go on")"#]);
}

#[test]
fn its_tokens_come_from_the_totals_beside_the_transcript() {
    let mut usage = usage_in(FACTORY);
    FACTORY.tally_usage(&transcript(FACTORY), &mut usage).unwrap();
    let tokens =
        Tokens { requests: 12, input: 720, cache_read: 480, output: 240, ..Tokens::default() };
    assert_eq!(usage.by_model, [("custom:m1".into(), tokens)].into());
    assert_eq!(FACTORY.read_transcript(&transcript(FACTORY)).unwrap().model.unwrap(), "custom:m1");
}
