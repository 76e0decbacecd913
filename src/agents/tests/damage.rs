//! The captured payloads and transcripts, with values changed at random.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;

/// A way down into a value, and what to put there.
type Damage = (Vec<Index>, Value);

fn damage() -> impl Strategy<Value = Damage> {
    let odd = json!([
        null, true, -1, 1e300, i64::MIN, u64::MAX, "", "é\u{0}\n", "{}", "/dev/null", "file://%é%",
        "*** Begin Patch", [], [[]], [null, "-c"], {}, {"command": []},
    ]);
    (prop::collection::vec(any::<Index>(), 0..5), select(odd.as_array().unwrap().clone()))
}

fn apply(value: &mut Value, way: &[Index], odd: &Value) {
    let mut inner: Vec<&mut Value> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    match way.split_first() {
        Some((step, rest)) if !inner.is_empty() => {
            apply(inner.swap_remove(step.index(inner.len())), rest, odd)
        }
        _ => *value = odd.clone(),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_call_is_heard_or_is_an_error_and_never_passes_unseen(
        source in select(with_payloads()),
        reader in select(Agent::ALL.to_vec()),
        file in any::<Index>(),
        (way, odd) in damage(),
    ) {
        let names = payload_names(source);
        let (event, mut payload) = captured(source, &names[file.index(names.len())]);
        apply(&mut payload, &way, &odd);
        let env = env_at("/home/dev");
        for agent in [source, reader] {
            let deny = |_, _| Ok(Reply::Deny(String::new()));
            let reply = HookCall::new(agent, &event, &env).serve(&payload.to_string(), deny);
            prop_assert!(!agent.is_gated(&event) || !matches!(reply, Ok(Reply::Silent)));
        }
    }

    #[test]
    fn a_damaged_line_of_a_transcript_hides_nothing_after_it(
        agent in select(with_transcripts()),
        line in any::<Index>(),
        (way, odd) in damage(),
        cut in any::<Index>(),
    ) {
        let text = fs::read_to_string(transcript(agent)).unwrap();
        let lines: Vec<_> = text.lines().collect();
        let whole = lines[line.index(lines.len())];
        let mut damaged: Value = serde_json::from_str(whole).unwrap();
        apply(&mut damaged, &way, &odd);
        let torn = &whole.as_bytes()[..cut.index(whole.len())];
        let last = lines.iter().filter(|it| it.contains("All 3 tests pass"));
        let rest: String = last.map(|it| format!("\n{it}")).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let content = [format!("{damaged}\n").as_bytes(), torn, rest.as_bytes()].concat();
        fs::write(&file, content).unwrap();

        Agent::of_transcript(file.path()).unwrap();
        agent.read_activity(file.path()).unwrap();
        agent.tally_usage(file.path(), &mut Usage::default()).unwrap();
        let said = agent.read_transcript(file.path()).unwrap().last_text;
        prop_assert_eq!(said.as_deref(), Some("All 3 tests pass"));
    }
}
