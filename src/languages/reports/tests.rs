//! Every reader, on reports that are damaged, saved differently, or very large.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::base::text;
use crate::languages::go::tools::report as go;
use crate::languages::javascript::tools::{bun, jest, node};
use crate::languages::python::tools::{pytest, unittest};
use crate::languages::rust::tools::{libtest, nextest};
use crate::testing;

type Reader = fn(&str) -> Option<Results>;

const RULE: &str = "----------------------------------------------------------------------";
const JUNIT: &str = r#"<testsuite name="S">
<testcase classname="a.B" name="t"/>
<testcase classname="a" name="u"><failure>no</failure></testcase>
</testsuite>"#;
const COVERAGE: [&str; 3] = [
    "SF:a.py\nDA:1,1\nDA:2,0\nend_of_record\n",
    "mode: set\nm/a.go:1.2,3.4 1 1\n",
    "<coverage>\n<class filename='a'>\n<line number='1' hits='1'/>\n</class>\n</coverage>",
];

/// Each reader, with a report of one test that passed and one that failed.
fn samples() -> Vec<(Reader, String)> {
    let unittest = format!(
        "t (m.T.t) ... ok\nu (m.T.u) ... FAIL\n\n{}\nFAIL: u (m.T.u)\n{RULE}\nno\n\n{RULE}\n\
         Ran 2 tests in 0.1s\n\nFAILED (failures=1, skipped=0)\n",
        RULE.replace('-', "=")
    );
    let libtest = "     Running tests/a.rs (target/a-1)\nrunning 2 tests\ntest t ... ok\n\
        test u ... FAILED\n\nfailures:\n---- u stdout ----\nno\nfailures:\n    u\n\
        test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured;";
    let nextest = "    Starting 2 tests across 1 binary\n        PASS [ 1s] (1/2) a t\n        \
        FAIL [ 1s] (2/2) a u\n     Summary [ 1s] 2 tests run";
    let go = "=== RUN   T\n--- PASS: T (0.00s)\n=== RUN   U/a\n--- FAIL: U/a (0.00s)\nFAIL\n\
        FAIL\tm\t0.1s";
    let go_events = r#"{"Action":"pass","Package":"m","Test":"T"}
{"Action":"fail","Package":"m","Test":"U/a"}
{"Action":"fail","Package":"m"}"#;
    let jest = r#"{"testResults": [{"name": "a.js", "status": "failed", "assertionResults": [
        {"ancestorTitles": ["g"], "title": "t", "status": "passed"},
        {"ancestorTitles": [], "title": "u", "status": "failed", "failureMessages": ["no"]}]}]}"#;
    let node = r#"{"type":"start","file":"a.js","name":"t","nesting":0}
{"type":"pass","nesting":0}
{"type":"fail","kind":"file","file":"b.js"}
{"type":"end"}"#;
    let tap = "TAP version 13\n    ok 1 - t\nok 1 - g\nnot ok 2 - u\n  ---\n  no\n  ...\n1..2";
    let bun = "bun test v1\na.test.ts:\n(pass) t [1.00ms]\nno\n(fail) g > u\n\n1 tests failed:\n\
        (fail) g > u\n\n 1 pass\n 1 fail\nRan 2 tests across 1 file.";
    let samples: [(Reader, &str); 12] = [
        (unittest::read, &unittest),
        (libtest::read, libtest),
        (nextest::read, nextest),
        (go::read, go),
        (go::read, go_events),
        (tap::read, tap),
        (bun::read, bun),
        (|it| Some(jest::read(it, str::to_owned)), jest),
        (|it| Some(node::read(it, str::to_owned)), node),
        (|it| junit::read(it, str::to_owned), JUNIT),
        (|it| pytest::read(&[it.into()], "", |path| path == "a.py"), JUNIT),
        (|it| pytest::read(&[], it, |_| false), "== 1 failed, 1 passed in 0.1s =="),
    ];
    samples.map(|(reader, sample)| (reader, text::sanitize(sample))).into()
}

/// Where to cut, how much to take out, and what to put there.
fn damage() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    let pieces =
        ["", "\n", "    ", "é", "\0", "18446744073709551615", "4294967295", "/", ".", " ("];
    prop::collection::vec((any::<Index>(), 0..12usize, select(pieces.to_vec())), 1..6)
}

fn damaged(sample: &str, damage: &[(Index, usize, &str)]) -> String {
    let mut chars: Vec<_> = sample.chars().collect();
    for (place, length, piece) in damage {
        let start = place.index(chars.len() + 1);
        let end = chars.len().min(start + length);
        chars.splice(start..end, piece.chars());
    }
    String::from_iter(chars)
}

proptest! {
    #![proptest_config(testing::seeded())]

    #[test]
    fn a_damaged_report_is_read_or_refused(damage in damage()) {
        for (read, sample) in samples() {
            // Twice, so that counts are added up.
            let results = read(&format!("{}\n", damaged(&sample, &damage)).repeat(2));
            for test in results.iter().chain(&read(&damaged(&sample, &damage))).flat_map(|it| &it.tests) {
                prop_assert!(test.outcome != Outcome::Passed || test.output.is_empty());
            }
        }
        for sample in COVERAGE {
            let report = coverage::read(&damaged(sample, &damage));
            prop_assert!(report.is_none_or(|it| !it.files.is_empty()));
        }
    }
}

#[test]
fn a_report_reads_the_same_with_a_byte_order_mark_and_crlf() {
    let resaved =
        |it: &str| text::decode(format!("\u{feff}{}", it.replace('\n', "\r\n")).as_bytes());
    for (read, sample) in samples() {
        let clean = read(&sample).unwrap();
        assert_eq!((clean.passed, clean.failed, clean.cut_short), (1, 1, false), "{sample}");
        assert_eq!(read(&text::sanitize(&resaved(&sample))), Some(clean), "{sample}");
    }
    for sample in COVERAGE {
        let files = |it: &str| coverage::read(it).unwrap().files;
        assert_eq!(files(&resaved(sample)), files(sample));
    }
}

#[test]
fn deep_nesting_overflows_nothing() {
    let depth = 20_000;
    let case = format!("<testcase classname='{}' name='t'/>", "a.".repeat(depth));
    let xml = format!("{}{case}{}", "<testsuite>".repeat(depth), "</testsuite>".repeat(depth));
    assert_eq!(junit::read(&xml, str::to_owned).unwrap().passed, 1);
    assert_eq!(pytest::read(&[xml], "", |_| false).unwrap().passed, 1);
    assert!(jest::read(&"[".repeat(depth), str::to_owned).cut_short);

    let stairs: String =
        (0..500).rev().map(|it| format!("{}ok - g\n", "    ".repeat(it))).collect();
    let results = tap::read(&format!("1..1\n{stairs}")).unwrap();
    assert!(results.tests.iter().all(|it| it.name.matches(IN_GROUP).count() <= MAX_NESTING));
}
