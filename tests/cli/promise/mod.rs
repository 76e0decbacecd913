mod changed;
mod edit;
mod external;
mod green;
mod impact;
mod init;
mod product;
mod reuse;
mod verify;

use serde_json::{Value, json};

use crate::support::World;

/// A file of promises without parents, each with one `repo` verifier and its id for a title.
fn promises(verifiers: &[(&str, &str)]) -> String {
    let node = |&(id, run): &(&str, &str)| json!({"id": id, "title": id, "verifiers": [{"run": run, "scope": "repo"}]});
    let nodes: String = verifiers.iter().map(|it| format!("- {}\n", node(it))).collect();
    format!("nodes:\n{nodes}")
}

/// Each promise's verdict and what its first verifier said, as `id verdict [cached] detail`.
#[track_caller]
fn verdicts(world: &World, options: &str) -> Vec<String> {
    let ran = world.run(&format!("git promise verify --json --full {options}"));
    let full = ran.json();
    assert_eq!(full["summary"]["exit"], ran.code);
    let row = |node: &Value| {
        let verifier = &node["verifiers"][0];
        let cached = verifier["cached"].as_bool().map(|_| "cached");
        let words =
            [node["id"].as_str(), node["verdict"].as_str(), cached, verifier["detail"].as_str()];
        Vec::from_iter(words.into_iter().flatten()).join(" ").trim_end().to_owned()
    };
    full["nodes"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn check_names_each_kind_of_problem() {
    let sound = "nodes:\n- {id: root, title: Root}\n- {id: leaf, title: Leaf, parent: root, verifiers: [{run: 'true', scope: repo}]}\n";
    let world = World::with(&[(".gitvow/promises.yaml", sound), ("sub/file", "")]);
    assert_eq!(world.ok("cd sub; git promise check"), "2 promises, no problems");

    world.write("promises.yaml", "\u{feff}nodes:\r\n- {id: 123456789, title: Lost, parent: gone}\r\n- {id: loop, title: Loop, parent: loop}\r\n");
    insta::assert_snapshot!(world.run("git promise check").exits(1).stdout, @r#"
    12345678  [dangling_parent] "Lost" has the parent gone, which does not exist (line 2)
    12345678  [no_backing] "Lost" has no verifier and no promise beneath it (line 2)
    loop  [cycle] "Loop" is its own ancestor (line 3)
    "#);

    world.write("promises.yaml", &sound.replace(", scope: repo", ""));
    assert!(world.run("git promise check").exits(1).stdout.starts_with("leaf  [bad_field] "));
    world.run("git promise verify").fails_with(2, "line 3: a verifier needs a `scope`");

    world.write("promises.yaml", "nodes:\n- id: a\n  title: [\n");
    world.run("git promise check").fails_with(2, "line 3");
}

#[test]
fn a_file_that_is_no_tree_proves_nothing() {
    let world = World::with(&[]);
    world.run("git promise verify").fails_with(2, "there is no promises.yaml");
    for (nodes, complaint) in [
        ("", "holds no promises"),
        (
            "- {id: a, title: A}\n- {id: b, title: B, parent: b}",
            "line 3: \"B\" is its own ancestor",
        ),
        ("- {id: a, title: A, parent: gone}", "line 2: \"A\" has the parent gone"),
        ("- {id: a, title: A}\n- {id: a, title: B}", "line 3: two promises"),
        ("- id: a\n  title: b: c", "line 3"),
    ] {
        world.write("promises.yaml", &format!("nodes:\n{nodes}\n"));
        world.run("git promise verify").fails_with(2, complaint);
    }
}
