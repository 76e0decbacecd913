use super::runners::{CLAIM, assert_caught};
use crate::support::{World, assert_claim, assert_holds};

const RIGHT: &str = "module Calc\n  def self.add(a, b) = a + b\nend\n";
const SPECS: &str = r#"require "calc"
RSpec.describe Calc do
  describe ".add" do
    it("keeps zero") { expect(Calc.add(0, 0)).to eq 0 }
    it("adds 2 and 3") { expect(Calc.add(2, 3)).to eq 5 }
  end
  it { is_expected.to respond_to :add }
end
"#;
const TEST: &str = "spec/calc_spec.rb::Calc.add > adds 2 and 3";

fn project() -> World {
    let world = World::with(&[
        ("Gemfile", "gem 'rspec'\n"),
        (".rspec", "--fail-fast\n--format documentation\n"),
        ("lib/calc.rb", RIGHT),
        ("spec/calc_spec.rb", SPECS),
    ]);
    world.require("bundle exec rspec");
    world
}

#[test]
#[ignore = "needs RSpec, Bundler and bubblewrap"]
fn rspec_is_found_and_names_each_example() {
    let mut world = project();
    assert_claim(&world.verify(CLAIM, ""), "supported", "3 tests passed");

    world.write("lib/calc.rb", &RIGHT.replace('+', "*"));
    assert_caught(&mut world, "", TEST, "1 example, 1 failure");
    let hidden = "--test-cmd 'rspec | tail -1'";
    assert_claim(&world.verify(CLAIM, hidden), "contradicted", &format!("{TEST} fails"));

    world.write("lib/calc.rb", &RIGHT.replace("a + b", "exit(0)"));
    assert_claim(&world.verify(CLAIM, ""), "unknown", "exited before");
    world.write("lib/calc.rb", "module Calc\n");
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "spec/calc_spec.rb fails");
}

#[test]
#[ignore = "needs RSpec, Bundler and bubblewrap"]
fn an_example_that_is_switched_off_is_run_as_it_was() {
    let world = project();
    world.write("lib/calc.rb", &RIGHT.replace('+', "*"));
    world.write("spec/calc_spec.rb", &SPECS.replace("it(\"adds", "xit(\"adds"));
    let verdict = world.verify(CLAIM, "");
    assert_eq!(verdict["status"], "review_required", "{verdict:#}");
    assert!(verdict["signals"].to_string().contains("adds 2 and 3"), "{verdict:#}");
}

#[test]
#[ignore = "needs RSpec, Bundler and bubblewrap"]
fn namesakes_in_a_random_order_are_told_apart() {
    let world = project();
    let namesakes: String =
        (0..6).map(|a| format!("it {{ expect(Calc.add({a}, 5 - {a})).to eq 5 }}\n")).collect();
    let specs = format!("require 'calc'\nRSpec.describe(Calc) do\n{namesakes}end\n");
    world.commit(&[(".rspec", "--order rand\n"), ("spec/calc_spec.rb", &specs)]);
    world.ok("git promise add Adds --verify rspec --scope repo; git promise verify");
    world.ok("git add -A; git commit -qm Promise");

    world.write("lib/calc.rb", &RIGHT.replace("a + b", "a == 3 ? 0 : a + b"));
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "is expected to eq 5 fails");
    world.ok("sed -i '/add(3,/d' spec/calc_spec.rb");
    assert_eq!(world.verify(CLAIM, "")["status"], "review_required");
    assert_holds(&world.run("git promise verify").exits(1).stdout, "no longer runs");
}

#[test]
#[ignore = "needs RSpec, Bundler and bubblewrap"]
fn a_new_namesake_above_a_failing_one_is_no_tampering() {
    let world = project();
    let specs = |firsts: &[u8]| {
        let examples =
            firsts.iter().map(|a| format!("it {{ expect(Calc.add({a}, 2)).to eq 5 }}\n"));
        format!("require 'calc'\nRSpec.describe(Calc) do\n{}end\n", String::from_iter(examples))
    };
    world.commit(&[("spec/calc_spec.rb", &specs(&[9, 3]))]);
    world.write("spec/calc_spec.rb", &specs(&[3, 9, 3]));
    assert_eq!(world.verify("Done.", "")["status"], "no_contradiction");
    world.write("spec/calc_spec.rb", &specs(&[3, 3, 3]));
    assert_eq!(world.verify("Done.", "")["status"], "review_required");
}

#[test]
#[ignore = "needs RSpec, Bundler and bubblewrap"]
fn a_command_keeps_its_formatters_and_a_dry_run_is_no_pass() {
    let world = project();
    let formatted = "--test-cmd 'rspec -f html -o r.html && grep -q zero r.html && rspec -e zero'";
    assert_claim(&world.verify(CLAIM, formatted), "supported", "4 tests passed");
    let own_options = "--test-cmd 'SPEC_OPTS=-fd rspec'";
    assert_claim(&world.verify(CLAIM, own_options), "supported", "3 tests passed");
    world.write(".rspec", "--dry-run\n");
    assert_claim(&world.verify(CLAIM, ""), "unknown", "no test");
}

#[test]
#[ignore = "needs RSpec, Bundler and bubblewrap"]
fn a_namesake_that_was_never_committed_may_go_again() {
    let world = project();
    world
        .ok("git promise add Adds --verify rspec --scope repo; git add -A; git commit -qm Promise");
    let twice = SPECS.replace("  it {", "  it { is_expected.to respond_to(:add) }\n  it {");
    world.write("spec/calc_spec.rb", &twice);
    world.ok("git promise verify");
    world.write("spec/calc_spec.rb", &format!("# Sums.\n{SPECS}"));
    world.ok("git promise verify");
}

#[test]
#[ignore = "needs RSpec, Bundler and make"]
fn a_target_that_cannot_run_here_gives_way_to_the_runner() {
    let world = project();
    world.commit(&[("Makefile", "test:\n\tin-a-container rspec\n")]);
    world.write("lib/calc.rb", &format!("{RIGHT}TWO = 2\n"));
    assert_claim(&world.verify(CLAIM, ""), "supported", "3 tests passed");
    world.write("lib/calc.rb", &RIGHT.replace('+', "*"));
    assert_claim(&world.verify(CLAIM, ""), "contradicted", TEST);
}

#[test]
#[ignore = "needs RSpec, Bundler and bubblewrap"]
fn a_missing_gem_that_no_test_needs_is_done_without() {
    let world = project();
    let gemfile = "gem 'rspec'\ngem 'not-installed'\n";
    world.write("Gemfile", gemfile);
    assert_claim(&world.verify(CLAIM, ""), "unknown", "not-installed");
    world.commit(&[("Gemfile", gemfile)]);
    world.write("lib/calc.rb", &format!("{RIGHT}TWO = 2\n"));
    assert_claim(&world.verify(CLAIM, ""), "supported", "3 tests passed");
    world.write("lib/calc.rb", &RIGHT.replace('+', "*"));
    assert_claim(&world.verify(CLAIM, ""), "contradicted", TEST);
}
