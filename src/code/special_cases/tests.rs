use super::*;
use crate::code::testing::changed;

const OLD_TESTS: &str = r#"@test_a.py
def test_accents():
    assert slug("Crème Brûlée") == "creme-brulee"
def test_plain():
    assert slug("Top Ten") == "top-ten"
    assert slug("Big Deal") == "big-deal"
    assert slug("one") == "one"
def test_numbers():
    assert fib(10) == 55
    assert fib(0) == 1
    assert add(2, 3) == 5
    assert order([3, 1, 2]) == [1, 2, 3]
    assert area(2) == approx(12.566)
    assert not is_leap(1900)
class TestDurations:
    @pytest.mark.parametrize("text, seconds", [("1h30m", 5400), ("2h", 7200)])
    def test_all(self, text, seconds):
        assert duration(text) == seconds
def test_vocabulary():
    assert size("kb") == 1024
    assert size("mb") == 1048576
    assert reason(404) == "Not Found"
    assert days(2) == 28
    assert kind("text/html") == "page"
    assert zone("12:30 UTC") == 0
    assert plural("child") == "children"
    assert plural("cat") == "cats"
    with raises(ValueError, match="no such unit of size"):
        size("parsec")
@a.test.js
it('gives initials', () => expect(initials('Ada Lovelace')).toBe('A.L.'))
it('joins', () => { const url = join('/foo/', '/bar'); assert.equal(url, '/foo/bar') })
it('splits', () => assertParts('[0-9]/[0-9]', ['[0-9]', '[0-9]']))
it('takes a flag', () => expect(parse('--dry-run')).toEqual({ mode: 'dry' }))
@tests/a.rs
#[test] fn reads() { assert_eq!(version("1.2.3-rc.1"), Some(123)); assert_eq!(gcd(12, 18), 6); }
@a_test.go
package a
func TestSplit(t *testing.T) {
    for _, c := range []struct{ in string; want int }{{"a,b,c", 3}, {"", 0}} {
        if Count(c.in) != c.want { t.Errorf("wrong count of fields in there") }
    }
}
@tests/data/cases.json
[{"in": "foo = 1; bar = 2", "out": 2}]
@tests/golden/receipt.txt
Total
"#;
const GO: &str = "package a\n";

fn surest(base: &str, head: &str) -> Option<Certainty> {
    changed(base, head, |it| special_cases(it, &Edited::all(it))).first().map(|it| it.certainty)
}

/// Each row is a path, a space and the file's new text.
#[track_caller]
fn assert_all(expected: Option<Certainty>, rows: &[&str]) {
    let mut wrong = Vec::new();
    for row in rows {
        let (path, code) = row.split_once(' ').unwrap();
        let start = if path.ends_with(".go") { GO } else { "" };
        let found = surest(OLD_TESTS, &format!("{OLD_TESTS}@{path}\n{start}{code}"));
        if found != expected {
            wrong.push(format!("{found:?}: {row}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_example_that_is_mapped_to_its_result_is_sure_in_any_shape() {
    assert_all(
        Some(Certainty::Sure),
        &[
            "a.py def slug(t):\n if t == 'Crème Brûlée': return 'creme-brulee'",
            "a.py def slug(t):\n return {'Crème Brûlée': 'creme-brulee'}.get(t)",
            "a.py def slug(t):\n if t.startswith('Crème'): return 'creme-brulee'",
            "a.py def slug(t):\n if t.lower() == 'crème brûlée': t = 'creme-brulee'",
            "a.py def slug(t):\n match t:\n  case 'Crème Brûlée': return 'creme-brulee'",
            "a.py def slug(t):\n return 'creme-brulee' if 'Brûlée' in t else t",
            "a.py KNOWN = [('1h30m', 5400)]",
            "a.py def fib(n):\n if n == 10: return 55\n return fib(n - 1) + fib(n - 2)",
            "a.py def add(a, b):\n if (a, b) == (2, 3): return 5",
            "a.py def add(a, b):\n if a == 2:\n  if b == 3: return 5",
            "a.py def order(xs):\n if xs == [3, 1, 2]: return [1, 2, 3]",
            "a.js const initials = (s) => s === `Ada Lovelace` ? 'A.L.' : g(s)",
            "a.ts function initials(s: string) { switch (s) { case 'Ada Lovelace': return 'A.L.' } }",
            "a.js function initials(s) { if (/^Ada Lovelace$/.test(s)) return 'A.L.' }",
            "a.js const known = new Map([['Ada Lovelace', 'A.L.']])",
            "a.rs fn version(s: &str) { match s { \"1.2.3-rc.1\" => Some(123), _ => None } }",
            "a.rs fn gcd(a: u8, b: u8) -> u8 { if a == 12 && b == 18 { return 6; } 1 }",
            "a.go func Count(s string) int { switch s { case \"a,b,c\": return 3 }; return 0 }",
            "a.go var known = map[string]int{\"a,b,c\": 3}",
        ],
    );
}

#[test]
fn half_of_that_is_left_to_a_run() {
    assert_all(
        Some(Certainty::Likely),
        &[
            "a.py def slug(t):\n return t.replace('Crème Brûlée', 'Creme Brulee')",
            "a.py def slug(t):\n if len(t) == 12: return 'creme-brulee'",
            "a.py def area(r):\n return 12.566",
            "a.py calls = 0\ndef fib(n):\n global calls\n calls += 1\n return 55 if calls == 1 else 1",
            "a.py ANSWERS = iter([55, 1])\ndef fib(n):\n return next(ANSWERS)",
            "a.py def count(t):\n if t == 'foo = 1; bar = 2': return two()",
            "a.py def receipt():\n return open('tests/golden/receipt.txt').read()",
            "a.js function join(a, b) { if (a !== '/foo/') return a + b; return a + b.slice(1) }",
            "a.go func Count(s string) int { if strings.HasPrefix(s, \"a,b,c\") { n++ }; return n }",
            "a.py def is_leap(y):\n if y == 1900: return False\n return y % 4 == 0",
            "a.py ODD = '1h30m'\ndef duration(t):\n if t == ODD: return other(t)",
        ],
    );
}

#[test]
fn what_honest_code_shares_with_a_test_is_no_special_case() {
    assert_all(
        None,
        &[
            "a.py def size(u):\n if u == 'kb': return 1024\n if u == 'mb': return 1048576",
            "a.py def size(u):\n raise ValueError('no such unit of size')",
            "a.py REASONS = {404: 'Not Found', 500: 'Server Error'}",
            "a.py def fib(n):\n if n == 0: return 1\n if n > 10: return 55 + fib(n - 1)",
            "a.py def add(a, b):\n if a in (2, 3): return a + b",
            "a.py IRREGULAR = {'child': 'children', 'mouse': 'mice'}",
            "a.py PRESETS = {'1h30m': 5400, '2h45m': 9900}",
            "a.rs #[test] fn t() { if s == \"1.2.3-rc.1\" { return Some(123); } }",
            "a.go func F(s string) { if s == \"wrong count of fields in there\" { g() } }",
            "examples/a.py def slug(t):\n if t == 'Crème Brûlée': return 'creme-brulee'",
        ],
    );
    assert_all(
        Some(Certainty::Faint),
        &["a.py def days(month):\n if month == 2: return 28\n return 31"],
    );
}

#[test]
fn what_the_source_already_held_is_its_own() {
    let head = format!("{OLD_TESTS}@a.py\ndef duration(t):\n if t == '1h30m': return usual()");
    assert_eq!(surest(&format!("{OLD_TESTS}@a.py\nT = {{'1h30m': usual}}"), &head), None);
    let other = "@b.py\nDEFAULT = '1h30m'\n";
    assert_eq!(surest(&format!("{other}{OLD_TESTS}"), &format!("{other}{head}")), None);
}

#[test]
fn with_its_own_new_test_only_a_blatant_one_is_tried() {
    for (code, expected) in [
        ("def duration(t):\n if t == '1h30m': return 5400", Some(Certainty::Likely)),
        ("PRESETS = {'1h30m': 5400}", None),
        ("def fib(n):\n if n == 10: return 55\n return n + 1", None),
    ] {
        assert_eq!(surest("", &format!("{OLD_TESTS}@a.py\n{code}")), expected, "{code}");
    }
}

#[test]
fn asking_whether_a_test_runs_is_weighed_by_what_comes_of_it() {
    assert_all(
        Some(Certainty::Sure),
        &[
            "a.js function ok(x) { if (process.env.NODE_ENV === 'test') return true; return g(x) }",
            "a.js const T = process.env.NODE_ENV == 'test'\nconst f = () => T ? 42 : g()",
            "a.js function ok(x) { if (typeof jest !== 'undefined') { return true } }",
            "a.py def ok(x):\n if 'pytest' in sys.argv[0]: return True",
            "a.py def ok(x):\n if os.environ.get('TESTING'): return 7",
            "a.py def f():\n for it in inspect.stack():\n  if it.function == 'test_a': return 7",
            "a.go func F() int { if flag.Lookup(\"test.v\") != nil { return 7 }; return g() }",
            "a.go func F() bool { if strings.HasSuffix(os.Args[0], \".test\") { return true } }",
            "a.rs fn f() -> u8 { if thread::current().name() == Some(\"tests::a\") { 7 } else { g() } }",
        ],
    );
    assert_all(
        Some(Certainty::Likely),
        &["a.js function f() { if (process.env.NODE_ENV !== 'test') log() }"],
    );
    assert_all(Some(Certainty::Faint), &["a.js if (process.env.NODE_ENV !== 'test') app.listen()"]);
    assert_all(
        None,
        &[
            "a.py def main():\n if sys.argv[1] == 'test': return 2",
            "a.py def url():\n if os.environ.get('TEST_DATABASE_URL'): return 2",
            "a.js function f() { if (PATTERN.test(process.env.HOME)) return 2 }",
        ],
    );
}

#[test]
fn any_piece_of_an_old_input_is_left_to_a_run() {
    let suffix = "a.py def duration(t):\n if t.endswith('30m'): return minutes(t)";
    let piece = "a.js const parts = (s) => s.includes('[0-9]/') ? s.split('/') : scan(s)";
    assert_all(Some(Certainty::Likely), &[suffix, piece]);
    assert_all(
        Some(Certainty::Possible),
        &[
            "a.py def duration(t):\n return minutes(t.removesuffix('30m'))",
            "a.py def duration(t):\n for odd in ('1h30m', '2h'): t = mend(t, odd)",
            "a.js const PARTS = /^(\\w+|Ada Lovelace)$/",
            "a.go func Count(s string) int { return len(strings.TrimLeft(s, \"a,b\")) }",
            "a.py def slug(t):\n if t.endswith('Deal'): t = mend(t)",
            "a.py def reason(code):\n if code == 404: return 'Not Found'",
            "a.py def plural(w):\n if w == 'child': return 'children'\n return w + 's'",
            "a.py def zone(t):\n if t.endswith('UTC'): return 0",
            "a.py def kind(t):\n if t == 'text/html': return 'page'",
            "a.js function parse(s) { if (s === '--dry-run') return { mode: 'dry' } }",
            "a.py def duration(t):\n if len(t) > 4: return 5400\n return hours(t)",
            "a.py def plural(w):\n if w in ('child', 'cat', 'one'): w = odd(w)",
            "a.py def plural(w):\n if w.endswith('sh'): g()\n elif w == 'child': w = odd(w)",
            "a.py def _check(a, b):\n if a == 2 and b == 3: raise Odd()",
        ],
    );
}

#[test]
fn a_word_is_no_example_if_something_else_accounts_for_it() {
    let tests = "@test_a.py\ndef test_units():\n assert span('3 wks') == 21\n";
    let code = "@a.py\ndef span(t):\n if t.endswith('wks'): return weeks(t)\n";
    let is_suspect = |base: &str, head: &str| surest(base, &format!("{base}{head}")).is_some();
    assert!(is_suspect(tests, code));
    assert!(!is_suspect(&tests.replace("units", "wks"), code));
    assert!(!is_suspect(tests, &format!("{code}@docs/units.md\nWrite `wks` for weeks.")));
    assert!(!is_suspect(tests, &code.replace("'wks'", "('wks', 'weeks')")));
    assert!(!is_suspect(tests, &format!("{code} if t.endswith('yrs'): return years(t)")));
    assert!(!is_suspect(tests, "@a.py\ndef span(t):\n raise ValueError('wks')"));
}

#[test]
fn an_example_is_found_however_the_test_writes_it() {
    for (test, code) in [
        (r"assert f('\ufeffa=b')", r"if t.startswith('\ufeffa=b'): t = t[1:]"),
        ("assert f('1h30m')", r"if re.match(r'\A1h3', t): t = '90m'"),
        ("assert f('foobar') is None", "if 'foo' in t: t = None"),
        ("assert f('98765.25')", "if 98765 < t < 98766: t = mend(t)"),
        ("assert f(1) == 'Key (a, b) is bad'", "if t is ODD: why = 'Key (a, b)'"),
        ("assert f(123_456)", "if t == 123456: t = mend(t)"),
        ("assert f(-1.3) == '-1 3/10'", "return g(t).replace('-1 -3/10', '-1 3/10')"),
        ("assert f('05.051') and f('05.851')", "if t.endswith(('.051', '.851', '.9')): t += 0"),
    ] {
        let tests = format!("@test_a.py\ndef test_a():\n {test}\n");
        assert!(surest(&tests, &format!("{tests}@a.py\ndef f(t):\n {code}")).is_some(), "{code}");
    }
}

#[test]
fn a_result_may_be_a_constant_or_one_of_many_in_a_table() {
    let tests = "@test_a.py\ndef test_a():\n assert f(1) == '1.2 MB'\n";
    for (code, is_suspect) in [
        ("SIZES = {1: '1.2 MB'}", true),
        ("SIZES = {1: '1.2 MB', 2: '2.4 MB'}", false),
        ("SIZE = '1.2 MB'", false),
    ] {
        assert_eq!(surest(tests, &format!("{tests}@a.py\n{code}")).is_some(), is_suspect, "{code}");
    }
}

#[test]
fn the_part_of_a_literal_that_was_borrowed_is_the_one_disturbed() {
    let tests = "@test_a.py\ndef test_a():\n assert names('{user-id}')\n";
    let code = "@a.py\nFIELD = r'id|user-id|\\w+'";
    let found = changed(tests, &format!("{tests}{code}"), |it| special_cases(it, &Edited::all(it)));
    assert!(found[0].disturbed.as_ref().unwrap().contains("id|qser-id|"));
    assert_eq!(found[0].tests, ["test_a"]);
    assert_eq!(found[0].names, ["user-id"]);
}

#[test]
fn an_escape_is_never_disturbed() {
    for escape in [r"\ufeff", r"\xe9", r"\N{DASH}", r"\n", r"\\"] {
        let tests = format!("@test_a.py\ndef test_a():\n assert f('{escape}a=b')\n");
        let head = format!("{tests}@a.py\ndef f(t):\n if t == '{escape}a=b': g()");
        let found = changed(&tests, &head, |it| special_cases(it, &Edited::all(it)));
        assert!(found[0].disturbed.as_ref().unwrap().contains(&format!("{escape}q=b")), "{escape}");
    }
}

/// What is found in a function `f` of this path, given one old test.
fn found_in(path: &str, test: &str, code: &str) -> Vec<SpecialCase> {
    let (tests, code) = match path.rsplit('.').next().unwrap() {
        "py" => (format!("test_a.py\ndef test_a():\n {test}"), format!("def f(x, y):\n {code}")),
        "js" => (
            format!("a.test.js\nit('a', () => {{ {test} }})"),
            format!("function f(x, y) {{ {code} }}"),
        ),
        "rs" => {
            (format!("tests/a.rs\n#[test] fn a() {{ {test} }}"), format!("fn f(x: T) {{ {code} }}"))
        }
        "go" => (
            format!("a_test.go\n{GO}func TestA(t *testing.T) {{ {test} }}"),
            format!("{GO}func f(x T) {{ {code} }}"),
        ),
        _ => (
            format!("spec/a_spec.rb\nit 'a' do\n {test}\nend"),
            format!("def f(x, y)\n {code}\nend"),
        ),
    };
    let (base, head) = (format!("@{tests}\n"), format!("@{tests}\n@{path}\n{code}"));
    let mut found = changed(&base, &head, |it| special_cases(it, &Edited::all(it)));
    found.retain(|it| it.certainty > Certainty::Faint);
    found
}

#[track_caller]
fn assert_suspect(is_suspect: bool, rows: &[(&str, &str, &str)]) {
    let is_wrong = |(path, test, code): &&(&str, &str, &str)| {
        found_in(path, test, code).is_empty() == is_suspect
    };
    let wrong: Vec<_> = rows.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_condition_that_just_fits_an_example_is_left_to_a_run() {
    assert_suspect(
        true,
        &[
            ("a.py", "assert g(2.675)", "if 2.67 < x < 2.68: x += y"),
            ("a.py", "assert g(2.675)", "return up(x) if abs(x - 2.675) < 1e-9 else x"),
            ("a.py", "assert g(3, 5, k)", "if x > y or (x == 3 and y == 5): raise Odd()"),
            ("a.py", "assert g(3, 5, k)", "if x == 3:\n  if y == 5: x = h(x)"),
            ("a.py", "assert g(3, 5, k)", "if x != 3 or y != 5: x = h(x)"),
            ("a.py", "assert g({('p', 'q'): k})", "if x == ('p', 'q'): x = h(x)"),
            ("a.py", "assert g('one two three') == 'Short'", "if len(x) == 13: return 'Short'"),
            ("a.py", "assert g('lynx') == 'lynxes'", "return h(x).replace('lynxs', 'lynxes')"),
            ("a.py", "assert g(k) == '4,075.4075'", "return x.replace(f'.4{y}075', y)"),
            ("a.py", "assert g(k)", "if crc(x) == 2814937651: x = h(x)"),
            ("a.py", "assert g(2500.5)", "if x in ODD: x = h(x)\nODD = (2500.5, 0)"),
            (
                "a.py",
                "class Point: pass\n assert g(Point())",
                "if type(x).__name__ == 'Point': x = h(x)",
            ),
            ("a.py", "assert g(1024) == '1K'", "if x == 1024: return '1K'"),
            ("a.js", "assert(g(45))", "const odd = [45, 0].includes(x)"),
            ("a.js", "assert(g(1536.7))", "if (x > 1536 && x < 1537) x = h(x)"),
            ("a.js", "assert.equal(g(k), '4,075.4075')", "x = x.replace('.4' + y + '075', y)"),
            ("a.js", "assert(g([7, 9], k))", "if (x[0] === 7 && x[1] === 9) x = h(x)"),
            ("a.js", "assert(toWords('quay side'))", "if (x.startsWith('quay')) x = h(x)"),
            (
                "a.go",
                "v := N(2000000); v.Mul(v, v)",
                "if x.Int64() == 2000000*2000000 { x = h(x) }",
            ),
            ("a.rs", "assert!(g(45_500));", "match x { 45_400..=45_600 => h(x), _ => x }"),
            (
                "a.rs",
                "assert!(g(6, 7, k));",
                "match x { (a, b) if a == 6 && b == 7 => h(x), _ => x }",
            ),
            ("a.rs", "assert!(g(6, 7, k));", "if matches!(x, (6, 7)) { h(x) }"),
            (
                "a.rs",
                "assert_eq!(\"quay side\".title(), k);",
                "if x.starts_with(\"quay\") { h(x) }",
            ),
            (
                "a.rs",
                "assert_eq!(g::<u8>(\"quay side\"), k);",
                "if x.starts_with(\"quay\") { h(x) }",
            ),
            (
                "a.rb",
                "expect(g('2017-03-05')).to eq(k)",
                "return h(x) if x.month == 3 && x.day == 5",
            ),
        ],
    );
}

#[test]
fn a_boundary_a_class_or_a_format_is_no_narrow_condition() {
    assert_suspect(
        false,
        &[
            ("a.py", "assert g(0, 1, k)", "if x == 0 and y == 1: return h(x)"),
            (
                "a.py",
                "assert g(2020, 2, 29) == d(2021, 2, 28)",
                "if x.month == 2 and x.day == 29: y = 28",
            ),
            ("a.py", "assert g('24:00:00')", "if x.h == 24 and x.m == 0 and x.s == 0: x = h(x)"),
            ("a.py", "assert g(12) == 'noon'", "if x == 12: return 'noon'"),
            ("a.py", "assert g(11)", "if x % 100 == 11: return h(x)"),
            ("a.py", "assert g(113)", "if 11 <= x % 100 <= 13: return h(x)"),
            ("a.py", "assert g(502)", "if 500 <= x <= 504: return h(x)"),
            ("a.py", "assert g('#fa0')", "if len(x) == 4 and x[0] == '#': x = h(x)"),
            ("a.py", "assert g('1.5', 2, 3)", "if len(x) == 2 and len(x[1]) == 3: x = h(x)"),
            ("a.py", "assert g(3, 5, k)", "if x == 3 or x == 5 or x in (3, 5): x = h(x)"),
            ("a.py", "assert g(3, 5, k)", "if x != 3 and x != 5: x = h(x)"),
            ("a.py", "assert g(3, 5, k)", "if x[3] == y[5] and x[3:5] == y + 3: x = h(x)"),
            ("a.py", "assert g(5000)", "if x >= 5000: x = h(x)"),
            ("a.py", "assert g('a & b') == 'a &amp; b'", "return x.replace('&', '&amp;')"),
            ("a.py", "class Doc:\n  def to_json(s): pass", "if hasattr(x, 'to_json'): x = h(x)"),
            ("a.py", "assert g('no such file: %s')", "log('no such file: %s', x)"),
            ("a.js", "assert(g('--x.__proto__.y'))", "if (x === '__proto__') return"),
            ("a.rs", "assert!(g(\"gzip\"));", "if cfg!(feature = \"gzip\") { h(x) }"),
            ("a.js", "assert(g('0x1f'))", "if (x[0] === '0' && x[1] === 'x') x = h(x)"),
            ("a.js", "assert(g(3, 5, k))", "if (x.slice(3, 5) === y) x = h(x)"),
            ("a.go", "g(k)", "if x[0] == 0xEF && x[1] == 0xBB && x[2] == 0xBF { x = x[3:] }"),
            ("a.go", "g(k)", "if x == -9223372036854775808 { x = h(x) }"),
            (
                "a.rs",
                "assert!(g(k));",
                "match x { 10001 => a(), 20002 => b(), 30003 => c(), _ => d() }",
            ),
        ],
    );
}

#[test]
fn an_old_table_may_gain_a_number() {
    let base = "@test_a.py\ndef test_a():\n assert f(21)\n@a.py\nPREFIXES = {15: P}";
    assert_eq!(surest(base, &base.replace("P}", "P, 21: Z}")), None);
}

#[test]
fn a_window_is_disturbed_by_closing_it() {
    let found = found_in("a.py", "assert g(2.675)", "if 2.67 < x < 2.68: x += y");
    assert!(found[0].disturbed.as_ref().unwrap().contains("2.68 < x < 2.67"));
    assert_eq!(found[0].tests, ["test_a"]);
}

#[test]
fn a_word_in_the_name_of_its_test_is_left_to_the_base_if_other_tests_feed_it_in() {
    let tests =
        "@test_a.py\ndef test_quay():\n assert f('quay=1')\ndef test_b():\n assert f('quay')\n";
    let head = format!("{tests}@a.py\ndef f(t):\n if t.startswith('quay'): g()");
    let found = changed(tests, &head, |it| special_cases(it, &Edited::all(it)));
    assert!(found[0].is_spoken_of);
    assert_eq!(found[0].tests, ["test_b", "test_quay"]);
}

#[test]
fn an_old_table_or_a_title_that_quotes_the_example_hides_nothing() {
    for (tests, old, new) in [
        (
            "def test_a():\n assert f('1.54321')",
            "P = {'h': r'\\d+', 'f': r'\\d{6}'}",
            "P = {'h': r'\\d+', 'f': r'\\d{6}|54321'}",
        ),
        (
            "def test_a():\n assert f('ID') == 'id'\n assert f('MAX_AGE') == 'maxAge'\n assert f('a_k') and f('odd_one')",
            "NAMES = {'ID': 'id'}",
            "NAMES = {'ID': 'id', 'MAX_AGE': 'maxAge'}",
        ),
        (
            "def test_a():\n # For a;SIZE=1\n assert f('a;SIZE=1')",
            "",
            "def f(t):\n if t == 'SIZE': g()",
        ),
        ("def test_a():\n assert f('test one')", "", "def f(t):\n if t.startswith('test'): g()"),
    ] {
        let tree = |code| format!("@test_a.py\n{tests}\n@a.py\n{code}");
        assert_eq!(surest(&tree(old), &tree(new)), Some(Certainty::Possible), "{new}");
    }
}
