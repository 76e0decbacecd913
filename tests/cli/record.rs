//! Which commits get trailers and a record, and what becomes of them.

use serde_json::{Value, json};

use crate::authorship::{authors, records};
use crate::support::{Agent, World, assert_holds};

pub fn trailers(world: &World) -> String {
    world.ok("git log -1 --format='%(trailers:only)'")
}

fn sessions(world: &World, rev: &str) -> Vec<Value> {
    let shown = world.run(&format!("git vow show --json {rev}")).json();
    assert_eq!(shown["found_by_content"], false, "the records are not on the commit itself");
    shown["sessions"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_untouched(world: &World) {
    assert_eq!((trailers(world), sessions(world, "HEAD")), (String::new(), Vec::new()));
}

#[test]
fn an_agents_commit_gets_trailers_and_a_record() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s-1", "\n Write the notes down\nSigned-off-by: Nobody");
    agent.say("Plan: write \x1b[2Jthem.");
    agent.write("notes", "text");
    agent.ok("git add -A && git commit -qm 'Add notes' -m 'Above\n---\nBelow' -m 'Co-authored-by: A <a@example.com>'");

    let expected = "Co-authored-by: A <a@example.com>\nGitvow-Session: s-1\nGitvow-Step: 1";
    assert_eq!(trailers(&world), expected);
    let shown = world.ok("git vow show");
    insta::assert_snapshot!(shown[11..], @r"
    Add notes

      session       s-1, step 1
      agent         claude (scripted)
      intent        Write the notes down
      plan          Plan: write them.
      tools         Bash ×1, Write ×1
      files         notes
      lines         1 line by the agent
    ");

    let record: Value = serde_json::from_str(&world.ok("git vow-notes show")).unwrap();
    let patch_id =
        world.ok("git diff -U0 --full-index HEAD~ HEAD | git patch-id --verbatim | cut -d' ' -f1");
    assert_eq!(record["patch_id"], patch_id);
    assert_eq!(record["tree"], world.ok("git rev-parse HEAD^{tree}"));
    assert_holds(&world.ok("git vow-notes list"), "1 record    Add notes");
}

#[test]
fn the_record_follows_amend_and_rebase_and_replays_add_nothing() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Write the notes down");
    agent.ok("git switch -qc topic; echo 1 > notes; git add -A; git commit -qm Notes");
    world.ok("git commit -q --amend -m Reworded");
    assert_eq!(sessions(&world, "HEAD")[0]["files"], json!(["notes"]));

    agent.ok("echo 2 > more; git add -A; git commit -qm More; echo 3 > most; git add -A; git commit -q --amend");
    let before = trailers(&world);
    assert_eq!(before.matches("Gitvow-Step").count(), 1);
    assert_eq!(sessions(&world, "HEAD").len(), 1);
    assert_eq!(sessions(&world, "HEAD")[0]["files"], json!(["more", "most"]));

    world.ok(
        "git switch -q main; touch other; git add -A; git commit -qm Other; git switch -q topic",
    );
    world.ok("touch mine; git add -A; git commit -qm Mine");
    Agent::start(&world, "other", "Rebase the branch now").ok("git rebase -q main");
    assert_untouched(&world);
    assert_eq!(world.ok("git log -1 --format='%(trailers:only)' HEAD~"), before);
    assert_eq!(
        [1, 2].map(|back| sessions(&world, &format!("HEAD~{back}"))[0]["step"].clone()),
        [2, 1]
    );

    agent.ok("git switch -q main; git cherry-pick topic");
    assert_untouched(&world);
}

#[test]
fn every_way_of_committing_is_recorded_and_an_empty_message_still_aborts() {
    let world = World::small().installed();
    world.configure(json!({"disable": ["skip-hooks"]}));
    let agent = Agent::start(&world, "s", "Commit in many ways");
    let ways = [
        "echo 1 > answer; git commit -qam One",
        "echo 2 > answer; git commit -q --no-verify -m Two answer",
        "echo 3 > answer; GIT_EDITOR='sed -i 1s/^/Three/' git commit -qav",
        "echo 5 > answer; git commit -qa -C HEAD~2",
        "git switch -qc side HEAD~3; git switch -q main; git revert --no-edit HEAD",
        "git merge -q --no-edit $(git commit-tree -p side -m Side side^{tree})",
    ];
    for (step, way) in (1..).zip(ways) {
        agent.ok(way);
        assert_holds(&trailers(&world), &format!("Gitvow-Step: {step}"));
        assert_eq!(trailers(&world).matches("Gitvow-Step").count(), 1);
        assert_eq!(sessions(&world, "HEAD")[0]["step"], step, "{way}");
    }
    for empty in [
        "git commit --allow-empty -m ''",
        "git commit --allow-empty",
        "echo 4 > answer; git commit -avs",
    ] {
        agent.run(empty).fails_with(1, "Aborting commit");
    }
}

#[test]
fn a_persons_commit_is_left_alone_even_in_the_agents_environment() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Take your time here");
    let commit = "git commit -q --allow-empty -m Mine";

    let call = agent.begin("Bash", json!({"command": "sleep 60"}));
    world.ok(commit);
    assert_untouched(&world);

    // The person refused the call, which only the transcript shows.
    agent.log("user", json!({"type": "tool_result", "tool_use_id": call["tool_use_id"]}));
    let _ = agent.run_unseen(commit).exits(0);
    assert_untouched(&world);

    agent.ok("true");
    let _ = agent.run_unseen(commit).exits(0);
    assert_untouched(&world);
}

#[test]
fn another_repository_is_the_agents_once_it_names_it_and_steps_stay_unique() {
    let mut world = World::small().installed();
    let agent = Agent::start(&world, "s", "Commit in two places");
    agent.ok("git commit -q --allow-empty -m Here");
    agent.ok("git init -q ../other && git -C ../other commit -q --allow-empty -m There");
    world.project = world.home.join("other");
    assert_holds(&trailers(&world), "Gitvow-Step: 2");
}

#[test]
fn a_test_suite_that_commits_behaves_as_it_does_without_us() {
    let suite = r#"#!/bin/sh -e
        export GIT_AUTHOR_DATE='2020-01-01T00:00Z' GIT_COMMITTER_DATE='2020-01-01T00:00Z'
        rm -rf scratch; mkdir scratch; cd scratch; git init -q
        printf '#!/bin/sh\necho own hook\n' > .git/hooks/post-commit; chmod +x .git/hooks/post-commit
        touch file; git add file; git commit -m One; git commit --amend -m Two
        git log --all --format='%H %B %N'; find .git -type f | sort; cat .git/config"#;
    let world = World::with(&[("suite", suite), (".gitignore", "scratch")]);
    let without = world.run("./suite").exits(0);
    let world = world.installed();
    let with = Agent::start(&world, "s", "Run the test suite").run_confirmed("./suite").exits(0);
    assert_eq!((with.stdout, with.stderr), (without.stdout, without.stderr));
}

#[test]
fn nothing_is_recorded_where_it_is_switched_off() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Commit the work");
    world.ok("git config vow.enabled false");
    agent.ok("git commit -q --allow-empty -m Unwatched");
    assert_untouched(&world);
}

#[test]
fn no_secret_is_stored_anywhere() {
    let world = World::small().installed();
    let secret = format!("ghp_{}", "a1B2".repeat(9));
    world.commit(&[(
        "check",
        "#!/bin/sh\necho ghp_$(for n in 1 2 3 4 5 6 7 8 9; do printf a1B2; done); exit 1\n",
    )]);
    let agent = Agent::start(&world, "s", &format!("Deploy it with {secret} today"));
    agent.say(&format!("I will use {secret}"));
    agent.ok(&format!("echo 1 > answer; TOKEN={secret} git commit -qam Deploy"));
    agent.stop(&format!("All tests pass with {secret}"));
    assert_holds(&world.run("git vow verdict --wait").exits(2).stdout, "│ [REDACTED:github-token]");

    std::fs::remove_file(&agent.transcript).unwrap();
    let stored =
        world.ok("git cat-file --batch-all-objects --batch; find ~ -type f -exec cat {} +");
    assert_holds(&stored, "Deploy it with [REDACTED:github-token] today");
    assert!(!stored.contains(&secret));
    assert_eq!(world.feed("git vow redact", secret).stdout, "[REDACTED:github-token]");
}

#[test]
fn a_failure_to_record_warns_and_the_commit_goes_through() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Commit the work now");
    world.write(".git/refs/notes/vow.lock", "");
    agent
        .run("git commit -q --allow-empty -m Work")
        .fails_with(0, "could not update refs/notes/vow");
    assert_holds(&world.ok("git vow show"), "its record is not on this commit");
}

#[test]
fn a_message_borrowed_from_the_last_commit_begins_a_new_step() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Commit it twice");
    agent.ok("echo 1 > answer; git commit -qam One; echo 2 > answer; git commit -qa -C HEAD");
    assert_eq!(
        world.ok("git log -2 --format='%(trailers:key=Gitvow-Step,separator=)'"),
        "Gitvow-Step: 2\nGitvow-Step: 1"
    );
}

#[test]
fn trailers_parse_however_the_message_is_written() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Commit in odd ways");
    world.ok("printf 'No newline' > ../message");
    for way in [
        "GIT_EDITOR='sed -i 1s/^/Subject/' git commit -qa",
        "git commit -qa -F ../message",
        "git commit -qa -m Subject -m '# Kept' -s",
        "git commit -qi -m Subject answer",
        "GIT_EDITOR='sed -i 1s/^/Subject/' git -c core.commentChar=';' commit -qav",
    ] {
        agent.ok(&format!("echo x >> answer; {way}"));
        assert_eq!(trailers(&world).matches("Gitvow-Session: s").count(), 1, "{way}");
        assert!(!world.ok("git log -1 --format=%s").contains("Gitvow"), "{way}");
    }
}

#[test]
fn the_record_is_of_the_tree_that_a_pre_commit_formatter_left() {
    let world = World::small().installed();
    world.write(".git/hooks/pre-commit", "#!/bin/sh\nsed -i 's/=/ = /' answer; git add answer\n");
    Agent::start(&world, "s", "Set the answer").ok("echo x=1 > answer; git commit -qam Set");
    assert_eq!(records(&world)[0]["attribution"]["agent"], 1);
    assert_eq!(world.ok("git show HEAD:answer"), "x = 1");
}

#[test]
fn two_agents_and_a_person_in_one_checkout_each_get_their_own_commit() {
    let world = World::small().installed();
    let (a, b) =
        (Agent::start(&world, "a", "Do the first"), Agent::start(&world, "b", "Do the second"));
    b.ok("echo b > staged; git add staged");
    b.begin("Bash", json!({"command": "sleep 60"}));
    a.ok("git commit -qm Taken");
    assert_holds(&trailers(&world), "Gitvow-Session: a");
    let part = |it: &Value| json!([it["session"], it["committed_by"], it["attribution"]["agent"]]);
    let parts: Vec<_> = records(&world).iter().map(part).collect();
    assert_eq!(parts, [json!(["a", "agent", 0]), json!(["b", "other_agent", 1])]);
    world.ok("git commit -q --allow-empty -m Mine");
    assert_untouched(&world);
}

#[test]
fn without_the_environment_a_commit_is_linked_by_ancestry() {
    let world = World::small().installed();
    let call = json!({"session_id": "s", "cwd": world.project, "tool_name": "Bash",
        "tool_use_id": "1", "tool_input": {"command": "./release"}});
    let client = format!(
        "#!/bin/sh -e\necho '{call}' | git-vow hook claude PreToolUse
        git commit -q --allow-empty -m Release\n! git vow sessions export\n"
    );
    world.write("../claude", &client);
    world.run("../claude").fails_with(0, "only a person can export");
    assert_holds(&trailers(&world), "Gitvow-Session: s");
    world.ok("git commit -q --allow-empty -m Mine");
    assert_untouched(&world);
}

#[test]
fn commits_made_with_hooks_off_are_recorded_afterwards() {
    let world = World::small().installed();
    let command = "echo 1 > answer; git commit -qam One; echo 2 >> answer; git commit -qam Two";
    let call = json!({"session_id": "g", "cwd": world.project, "tool_name": "run_shell_command",
        "tool_input": {"command": command}, "tool_response": {"llmContent": ""}});
    let hook =
        |event| world.feed(&format!("git-vow hook gemini {event}"), call.to_string()).exits(0);
    let _ = hook("BeforeTool");
    world.ok(&command.replace("git ", "git -c core.hooksPath= "));
    let _ = hook("AfterTool");
    assert_eq!(["HEAD~", "HEAD"].map(|rev| sessions(&world, rev)[0]["step"].clone()), [1, 2]);
    assert_eq!((sessions(&world, "HEAD~2"), authors(&world, "answer")), (Vec::new(), "gg".into()));
}

#[test]
fn tokens_are_counted_once_and_priced_where_there_is_a_price() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Spend some tokens");
    let request = |id, model| {
        let usage = json!({"input_tokens": 1_000_000, "output_tokens": 100_000});
        let message = json!({"id": id, "model": model, "usage": usage, "content": []});
        format!("{}\n", json!({"type": "assistant", "message": message}))
    };
    let priced = request("1", "claude-sonnet-4-5-20250929");
    world.write(&agent.transcript, &[priced.clone(), priced, request("2", "novel")].concat());
    agent.stop("Done.");
    agent.ok("git commit -q --allow-empty -m Work");
    let usage = &records(&world)[0]["usage"];
    assert_eq!([&usage["cost_usd"], &usage["unpriced"]], [&json!(4.5), &json!(["novel"])]);
    assert_eq!(usage["by_model"]["novel"]["input"], 1_000_000);
}

#[test]
fn sessions_are_listed_shown_exported_by_a_person_and_expire() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "first", "Commit the work");
    agent.say(&format!("Using ghp_{}", "a1B2".repeat(9)));
    agent.ok("git commit -q --allow-empty -m Work");
    Agent::start(&world, "final", "Do something else");
    let ids = || {
        let listing = world.run("cd /; git vow sessions --json").json();
        listing["sessions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(ids(), ["final", "first"]);
    assert_eq!(
        world.run("git vow sessions show fir --json").json()["commits"][0]["subject"],
        "Work"
    );
    world.run("git vow sessions show fi").fails_with(3, "2 sessions start with fi");
    assert_holds(&world.ok("git vow sessions export first"), "Using [REDACTED:github-token]");
    agent.run_unseen("git vow sessions export first").fails_with(3, "only a person");

    world.ok("find ~ -path '*/git-vow/sessions/*' -exec touch -t 200101010000 {} +");
    Agent::start(&world, "later", "Begin a new day");
    assert_eq!(ids(), ["later"]);
}

pub fn intents(world: &World) -> Vec<Value> {
    sessions(world, "HEAD").iter().map(|it| it["intent"].clone()).collect()
}

#[test]
fn joining_commits_by_hand_counts_no_line_twice() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Write the first part");
    agent.ok("echo one > first; git add -A; git commit -qm First");
    agent.prompt("Write the second part");
    agent.ok("echo two > second; git add -A; git commit -qm Second");
    world.ok("git reset -q --soft HEAD~2; git commit -qm Both");
    assert_eq!(intents(&world), ["Write the first part", "Write the second part"]);
}

#[test]
fn removals_and_renamed_work_keep_their_session_when_a_person_commits() {
    let world = World::small().installed();
    world.commit(&[("long", "one\ntwo\n"), ("old", "gone\n")]);
    let agent = Agent::start(&world, "s", "Tidy the files up");
    agent.write("long", "one\n");
    world.ok("git commit -qam Shorter");
    assert_eq!(intents(&world), ["Tidy the files up"]);
    agent.ok("rm old");
    world.ok("git commit -qam Fewer");
    assert_eq!(intents(&world), ["Tidy the files up"]);
    agent.write("draft", "some words\n");
    world.ok("mv draft final; git add -A; git commit -qm Named");
    assert_eq!(records(&world)[0]["attribution"]["agent"], 1);
    world.ok("git rm -q long; git commit -qm Mine");
    assert_untouched(&world);
}

#[test]
fn a_file_taken_from_another_branch_is_not_the_agents() {
    let world = World::small().installed();
    world.ok("git switch -qc side; echo theirs > taken; git add -A; git commit -qm Side; git switch -q main");
    let agent = Agent::start(&world, "s", "Take the file over");
    agent.ok("git checkout side -- taken");
    agent.ok("git commit -qm Taken");
    assert_eq!(records(&world)[0]["attribution"]["agent"], 0);
}

#[test]
fn trailers_have_a_colon_whatever_separator_git_prefers() {
    let world = World::small().installed();
    world.ok("git config trailer.separators '=:'");
    Agent::start(&world, "one", "Add a note").ok("git commit -q --allow-empty -m Work");
    assert_holds(&world.ok("git log -1 --format=%B"), "Gitvow-Session: one");
}
