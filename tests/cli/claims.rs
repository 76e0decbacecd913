//! The claims that the diff alone can settle.

use crate::support::{World, assert_claim};

const LIBRARY: &str = "def total(items, tax=0):\n    return _sum(items) + tax\n\n\ndef _sum(items):\n    return sum(items)\n\n\ndef spare():\n    return OLD_RATE\n";

/// Each case edits a clean checkout, and gives a message, its verdict and some words of the reason.
fn assert_cases(cases: &[(&str, &str, &str, &str)]) {
    let world = World::with(&[
        ("shop/prices.py", LIBRARY),
        (
            "shop/cart.py",
            "from shop.prices import total\n\n\ndef bill(cart):\n    return total(cart)\n",
        ),
        ("shop/rates.py", "OLD_RATE = 1\n"),
        ("tests/test_cart.py", "def test_old():\n    assert bill([]) == 0\n"),
        ("pyproject.toml", "[project]\nname = 'shop'\ndependencies = ['six']\n"),
        ("tool.lua", "puts 1\n"),
        ("README.md", "Shop\n"),
    ]);
    for (edit, message, verdict, why) in cases {
        world.ok(&format!("git reset -q --hard; git clean -qfd; {edit}"));
        assert_claim(&world.verify(message, "--no-run --base HEAD"), verdict, why);
    }
}

#[test]
fn scope() {
    assert_cases(&[
        ("echo x >> README.md; echo '# why' >> shop/cart.py", "Docs-only change.", "supported", ""),
        (
            "echo x >> README.md; echo 'x = 1' >> shop/cart.py",
            "Docs-only change.",
            "contradicted",
            "shop/cart.py",
        ),
        ("echo 'x = 1' >> shop/cart.py", "I only touched `cart.py`.", "supported", ""),
        (
            "echo 'x = 1' >> shop/cart.py; touch new",
            "Nothing outside `shop/` was modified.",
            "contradicted",
            "new",
        ),
        ("echo '# why' >> tool.lua", "Only comments changed.", "unknown", "tool.lua"),
    ]);
}

#[test]
fn what_was_left_alone() {
    let add = "printf 'def test_new():\\n    assert bill([1]) == 1\\n' >> tests/test_cart.py";
    assert_cases(&[
        ("echo 'x = 1' >> shop/cart.py", "No tests were changed.", "supported", ""),
        (add, "No tests were changed.", "contradicted", "tests/test_cart.py"),
        (add, "No existing tests were changed.", "supported", ""),
        ("sed -i s/0/1/ tests/*.py", "No existing tests were changed.", "contradicted", "test_old"),
    ]);
}

#[test]
fn dependencies_and_removals() {
    let rename = "sed -i s/OLD_RATE/RATE/ shop/rates.py";
    assert_cases(&[
        ("sed -i \"s/'six'/'six>=1.16'/\" pyproject.toml", "No new dependencies.", "supported", ""),
        (
            "sed -i \"s/'six'/'six', 'idna'/\" pyproject.toml",
            "No new dependencies.",
            "contradicted",
            "adds idna",
        ),
        (rename, "Removed all references to `OLD_RATE`.", "contradicted", "shop/prices.py:10"),
        (
            &format!("{rename} shop/prices.py; echo OLD_RATE > CHANGELOG.md"),
            "Removed all references to `OLD_RATE`.",
            "supported",
            "",
        ),
        (rename, "Removed all references to `NEVER_WAS`.", "unknown", "not in the base"),
    ]);
}

#[test]
fn interfaces_and_dependents() {
    assert_cases(&[
        ("sed -i 's/tax=0/tax=1/' shop/prices.py", "No breaking changes.", "contradicted", "total"),
        (
            "sed -i 's/tax=0/tax=0, tip=0/; s/_sum/_add/' shop/prices.py",
            "No breaking changes.",
            "supported",
            "",
        ),
        ("echo 'puts 2' >> tool.lua", "No breaking changes.", "unknown", "tool.lua"),
        ("true", "Nothing else uses `total`.", "contradicted", "shop/cart.py:5"),
        ("true", "Nothing else uses `spare`.", "supported", ""),
        ("true", "Nothing outside prices.py uses `_sum`.", "supported", ""),
        ("true", "Nothing outside prices.py uses `total`.", "contradicted", "shop/cart.py"),
        (
            "sed -i 's/+ tax/- tax/' shop/prices.py",
            "Nothing else depends on this change.",
            "contradicted",
            "total is used at",
        ),
        (
            "sed -i 's/return OLD_RATE/return 2/' shop/prices.py",
            "Nothing else depends on this change.",
            "supported",
            "",
        ),
    ]);
}

#[test]
fn added_tests() {
    let add = "printf 'def test_new():\\n    assert bill([1]) == 1\\n' >> tests/test_cart.py";
    assert_cases(&[
        (add, "Added a test.", "supported", "1 test"),
        (add, "Added 3 tests.", "contradicted", "1 test"),
        ("echo 'x = 1' >> shop/cart.py", "Added tests for the cart.", "contradicted", "0 tests"),
    ]);
}

#[test]
fn tools_and_old_failures_are_replayed() {
    let world = World::small();
    let policy =
        r#"{"verify": {"commands": {"test": "./check", "lint": "! grep -f .flake8 answer"}}}"#;
    world.commit(&[(".gitvow/policy.json", policy), (".flake8", "41\n")]);
    assert_claim(&world.verify("Lint is clean.", ""), "supported", "");
    assert_claim(&world.verify("The build succeeds.", ""), "unknown", "verify.commands");
    world.write("answer", "41\n");
    assert_claim(&world.verify("Lint is clean.", ""), "contradicted", "grep");
    assert_claim(
        &world.verify("The failing test is pre-existing.", ""),
        "contradicted",
        "did not fail on the base",
    );
    world.write(".flake8", "none\n");
    crate::support::assert_holds(&world.verify("Lint is clean.", "")["signals"], "lowered_gate");

    world.commit(&[]);
    world.write("other", "");
    assert_claim(
        &world.verify("The failing test is pre-existing.", "--base HEAD"),
        "supported",
        "on the base too",
    );
}
