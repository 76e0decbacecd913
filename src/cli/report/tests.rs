//! The documents, on verdicts that are made up.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use super::verdict::VerdictReport;
use super::{Page, html, markdown};
use crate::record::Seal;
use crate::redact::Redactor;
use crate::replay::Preparation;
use crate::replay::setup::{Audit, Pack};
use crate::testing::Project;

const HOSTILE: &[&str] = &[
    "<script>alert(1)</script> <img src=x onerror=alert(1)> </details></pre> <!-- &lt; \"'>",
    "a\n```\n# Heading\n````\n~~~\n- item\n\n    indented\n> quote\n---\n",
    "a | b \\| c\n|---|---|\n| 1 | 2 |",
    "@someone (@org/team) #12 GH-12 org/repo#1 deadbeef :tada: $x$ dev@example.com",
    "[text](https://example.com) ![i](x.png) <https://example.com> www.example.com [^1] [x]: y",
    "**bold** _slant_ ~~gone~~ `open ``two`` `@inside` `a`@b`c` \\",
    "`",
    "1. [ ] task",
    "safe\u{202e}txt.exe\u{2066} \u{200f}\u{61c} \x1b[2J\r\u{2028}# next",
];

/// A verdict with `text` wherever an agent, a repository or a forge has a say.
fn saying(text: &str) -> Value {
    let id = "1".repeat(40);
    json!({
        "status": "review_required", "tree": id, "base": id, "base_reason": text, "source": text,
        "claims": [{"kind": "tests_pass", "text": text, "verdict": "contradicted", "why": text}],
        "signals": [
            {"kind": "regression", "why": text, "path": text, "needs_review": true},
            {
                "kind": "regression", "why": text, "test": "t", "path": text, "needs_review": true,
                "finding": "0123abcd",
            },
        ],
        "failures": [{
            "test": "t", "output": text, "reproduce": text, "on_base": "passes", "flaky": false,
        }, {
            "test": text, "output": text, "reproduce": text, "on_base": "passes", "flaky": false,
            "excuse": text,
        }],
        "runs": [{
            "role": text, "command": text, "folder": text, "tree": id, "sandbox": "landlock",
            "not_stopped": ["metadata"], "cached": true, "conclusion": "failed",
            "passed": 3, "failed": 1, "skipped": 0, "milliseconds": 1200,
        }],
        "tests": [{"name": text, "path": text, "change": text}],
        "coverage": [{"path": text, "run": [1], "unrun": [2, 3, 4, 9]}],
        "ci": {"sha": id, "state": "failed", "why": text, "runs": [
            {"name": text, "status": "completed", "conclusion": text, "url": format!("https://x/){text}")},
        ]},
        "unexamined": 2,
    })
}

fn report(verdict: Value) -> VerdictReport {
    let verdict = serde_json::from_value(verdict).unwrap();
    VerdictReport {
        verdict,
        stale: false,
        running: false,
        pack: None,
        seal: Seal::Sealed,
        is_fresh: false,
    }
}

/// A document's markup, its words outside code, and its code.
fn parsed(verdict: Value) -> (Vec<String>, String, String) {
    let (mut markup, mut prose, mut code) = (Vec::new(), String::new(), String::new());
    let mut fenced = false;
    for event in Parser::new_ext(&markdown::render(&report(verdict)), Options::all()) {
        match event {
            Event::Text(text) if !fenced => prose += &text,
            Event::Text(text) | Event::Code(text) => code += &text,
            other => {
                fenced = matches!(other, Event::Start(Tag::CodeBlock(_)));
                prose.extend(matches!(other, Event::End(TagEnd::Item)).then_some('\n'));
                markup.push(format!("{other:?}"));
            }
        }
    }
    (markup, prose, code)
}

#[test]
fn markdown_says_all_that_the_verdict_does() {
    let mut verdict = saying("words");
    verdict["ci"]["runs"][0]["url"] = "https://example.com/runs/1".into();
    insta::assert_snapshot!(markdown::render(&report(verdict)), @r#"
    ## ❌ git-vow: Review required

    **Why:** "words" is contradicted: words

    **Also:** 1 open finding: regression

    ### Open findings

    ❌ **regression** `0123abcd` — words

    - *at:* `words`
    - *to accept:* `git vow decide 0123abcd accept`

    <details open><summary>Output</summary>

    ```text
    words
    ```

    *reproduce:*

    ```sh
    words
    ```

    </details>

    ### Claims

    - ❌ **contradicted** “words” — words

    ### Signals

    - ❌ **review** words — words

    ### Failures

    ⚠️ **failed** `words` — words

    <details><summary>Output</summary>

    ```text
    words
    ```

    </details>

    To reproduce it:

    ```sh
    words
    ```

    ### Changed tests

    - **words** `words` — words

    ### Coverage of changed lines

    - ⚠️ **1 of 5 run** `words` — not run: 2-4, 9

    ### CI

    - ❌ **failed** words — for commit `1111111111`, which may not be this tree
    - ❌ **words** `words` ([log](https://example.com/runs/1))

    ### Runs

    - ❌ **words** `words` — 3 passed, 1 failed, in words, reused, 1.2 s

    ### Scope

    - **tree** `1111111111`
    - **base** `1111111111` — words
    - **message** words — 2 statements not examined
    - **evidence** sealed where it was made
    - **sandbox** landlock — does not stop changing modes and times of files outside

    *A verdict covers only the claims and runs that it lists. It does not say that the change is safe.*
    "#);
}

#[test]
fn no_text_adds_markup_to_markdown_or_is_left_for_a_forge_to_link() {
    let (harmless, ..) = parsed(saying("words"));
    let backticks = "`".repeat(300);
    let pairs = HOSTILE.iter().flat_map(|a| HOSTILE.iter().map(move |b| format!("{a}{b}")));
    for text in HOSTILE.iter().map(ToString::to_string).chain(pairs).chain([backticks]) {
        let (markup, prose, code) = parsed(saying(&text));
        assert_eq!(markup, harmless, "{text}");
        for live in ["@", "#", "://", "www.", "GH-", "deadbeef", ":tada", "$", "<", "|", "["] {
            assert!(!prose.contains(live), "{live} in {prose}");
        }
        assert!(!(prose + &code).contains(['\u{202e}', '\u{2066}', '\u{200f}', '\u{61c}', '\x1b']));
    }
    for text in &HOSTILE[..HOSTILE.len() - 1] {
        assert!(parsed(saying(text)).2.contains(text.trim_end()), "{text}");
    }
}

#[test]
fn markdown_fits_in_a_comment_and_keeps_the_worst() {
    let mut verdict = saying(&"@a ".repeat(50));
    for list in ["/claims", "/signals", "/failures", "/runs", "/tests", "/coverage", "/ci/runs"] {
        let list = verdict.pointer_mut(list).unwrap();
        *list = vec![list[0].clone(); 200].into();
    }
    for index in 0..100 {
        verdict["signals"][index]["finding"] = format!("{index:08}").into();
    }
    for index in 0..199 {
        verdict["claims"][index]["verdict"] = "supported".into();
    }
    let document = markdown::render(&report(verdict));
    assert!(document.len() < 65_536, "{}", document.len());
    for kept in ["**contradicted**", "more: `git vow verdict --json`", "2 statements not examined"]
    {
        assert!(document.contains(kept), "{kept}");
    }
}

/// The page for what `change` does to the project, with line 2 of `code` unrun.
fn page(project: &Project, change: &str, mut verdict: Value) -> String {
    project.sh(change);
    let repo = project.repo();
    verdict["base"] = json!(repo.resolve("HEAD").unwrap().id);
    verdict["tree"] = json!(repo.snapshot().unwrap().tree);
    verdict["coverage"] = json!([{"path": "code", "run": [], "unrun": [2]}]);
    html::render(&report(verdict), &repo, &Redactor::default()).unwrap()
}

#[test]
fn no_text_adds_a_tag_to_the_page() {
    let project = Project::new("");
    let tags = |text: &str| {
        let line = text.replace('\n', " ");
        std::fs::write(project.env.cwd.join(format!("x{}", line.replace('/', " "))), line).unwrap();
        let page = page(&project, "", saying(text));
        project.sh("git clean -qf");
        assert!(!page.contains(['\u{202e}', '\u{2066}', '\u{200f}', '\u{61c}', '\x1b']));
        let tags = page.split('<').skip(1).map(|it| it.split('>').next().unwrap().to_owned());
        tags.collect::<Vec<_>>()
    };
    let harmless = tags("words");
    for text in HOSTILE {
        assert_eq!(tags(text), harmless, "{text}");
    }
}

#[test]
fn the_diff_marks_unrun_lines_and_masks_secrets_that_a_hunk_starts_inside() {
    let key = "{ echo '-----BEGIN PRIVATE KEY-----'; seq -f 'body%g' 20; \
        echo '-----END PRIVATE KEY-----'; } > pem";
    let project = Project::new(&format!("{key}; echo kept > code"));
    let change = r"sed s/body10/body00/ pem > new; mv new pem
        printf 'fresh\nDB_PASSWORD=hunter2\nx\342\200\256y\r\n' >> code";
    let page = page(&project, change, saying("words"));
    let marked: Vec<_> = page.lines().filter(|it| it.contains("<mark>")).collect();
    assert!(matches!(marked[..], [line] if line.contains("<th>2</th>") && line.contains("fresh")));
    assert!(page.contains("DB_PASSWORD=[REDACTED:secret]") && page.contains("x‹U+202E›y<"));
    assert!(!["hunter2", "body00", "body10", "body9"].iter().any(|secret| page.contains(secret)));
}

#[test]
fn a_signal_marks_its_line_on_its_own_side_of_the_diff() {
    let project = Project::new("echo gone > test; echo gone > other");
    let signal = |kind, path, in_base| json!({"kind": kind, "why": "", "path": path, "line": 1, "in_base": in_base, "needs_review": in_base});
    let mut verdict = saying("words");
    verdict["signals"] = json!([
        signal("lost_test", "test", true),
        signal("<later>_kind", "test", false),
        {"kind": "suppression", "why": "other:1", "path": "other", "needs_review": false},
    ]);
    let page = page(&project, "echo came > test; echo came > other", verdict);
    let cells = page.lines().filter_map(|row| row.split_once("<td><mark")).map(|(_, cell)| cell);
    assert_eq!(
        Vec::from_iter(cells),
        [
            r#" class="bad">lost test</mark>gone</td></tr>"#,
            r#" class="faint">&#60;later&#62; kind</mark>came</td></tr>"#,
        ]
    );
}

/// Every form of a verdict, with the terminal's first.
fn forms(project: &Project, change: &str, verdict: Value) -> [String; 4] {
    let report = report(verdict.clone());
    let flat = |page: Page| page.lines().iter().flatten().map(|(_, it)| it.as_str()).collect();
    let html = page(project, change, verdict);
    [flat(report.page()), markdown::render(&report), html, flat(report.one_line())]
}

#[test]
fn every_form_tells_each_finding_once_with_its_command_and_the_gravest_first() {
    let signal = |kind, why, id| json!({"kind": kind, "why": why, "finding": id, "path": "code", "line": 1, "needs_review": true});
    let mut verdict = saying("words");
    verdict["claims"][0]["finding"] = "cccccccc".into();
    verdict["signals"] = json!([
        signal("lost_test", "Gone", "aaaaaaaa"),
        signal("secret", "Leaked", "bbbbbbbb"),
        signal("old_test_still_fails", "Red", "aaaaaaaa"),
    ]);
    let [terminal, markdown, html, short] = forms(&Project::new(""), "echo x > code", verdict);
    let all = "git vow decide bbbbbbbb,aaaaaaaa,cccccccc accept";
    assert!(short.ends_with(all), "{short}");
    assert!(html.contains(r##"href="#at-aaaaaaaa""##) && html.contains(r#"id="at-aaaaaaaa""#));
    for form in [terminal, markdown, html] {
        let once =
            ["Leaked", "bbbbbbbb accept", "Red", "Gone", "aaaaaaaa accept", "is contradicted", all];
        let places = once.map(|words| Vec::from_iter(form.match_indices(words).map(|(at, _)| at)));
        assert!(
            places.iter().all(|it| it.len() == 1) && places.is_sorted(),
            "{places:?} in {form}"
        );
    }
}

#[test]
fn an_id_from_a_note_adds_nothing_to_a_command_or_a_page() {
    let mut verdict = saying("words");
    verdict["signals"][1]["finding"] = "\"><b>$(x)".into();
    let [terminal, _, html, _] = forms(&Project::new(""), "echo x > words", verdict);
    assert!(terminal.contains("git vow decide '\"><b>$(x)' accept"), "{terminal}");
    assert!(!html.contains("<b>"));
}

#[test]
fn a_huge_change_makes_a_page_of_bounded_size() {
    let change = "for n in $(seq 210); do seq 1200 > f$n; done; seq 400000 > big; seq 2 > code";
    let page = page(&Project::new(""), change, saying("words"));
    assert_eq!(page.matches("<tr ").count(), 5_000);
    for said in ["200 more lines not shown", "12 more files not shown", "too large", "<mark>"] {
        assert!(page.contains(said), "{said}");
    }
}

#[test]
fn the_evidence_pack_is_in_every_form() {
    let mut preparation = Preparation::new("the recipe r.json");
    preparation.generate("", "make <fixtures>");
    let pack =
        Pack { capsule: None, preparation: Some(preparation), audit: Some(Audit::default()) };
    let report = VerdictReport { pack: Some(pack), ..report(saying("words")) };
    let terminal = format!("{:?}", report.page());
    let page = html::render(&report, &Project::new("").repo(), &Redactor::default()).unwrap();
    assert!(!page.contains("<fixtures>"));
    for form in [terminal, markdown::render(&report), page] {
        for said in ["Nothing was captured", "r.json", "fixtures", "Nothing undeclared"] {
            assert!(form.contains(said), "no {said} in {form}");
        }
    }
}

#[test]
fn a_base_that_is_gone_leaves_the_rest_of_the_page() {
    let project = Project::new("");
    let page = html::render(&report(saying("words")), &project.repo(), &Redactor::default());
    assert!(page.unwrap().contains("No diff: "));
}
