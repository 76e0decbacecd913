use super::*;
use crate::code::testing::changed;
use crate::code::{Edited, test_changes};

/// Each row is what is expected (`sure`, `claimed`, `note` or `none`), a path, and the file as `old ==> new`
/// or only as it is now. `around` is in both trees, and `along` only in the head.
#[track_caller]
fn assert_all(find: fn(&Change) -> Vec<Hollow>, [around, along]: [&str; 2], rows: &[&str]) {
    let mut wrong = Vec::new();
    for row in rows {
        let (expected, rest) = row.split_once(' ').unwrap();
        let (path, code) = rest.split_once(' ').unwrap();
        let (old, new) = code.split_once(" ==> ").unwrap_or(("", code));
        let start = if path.ends_with(".go") { "package a\n" } else { "" };
        let [base, head] = [old, new].map(|it| format!("{around}\n@{path}\n{start}{it}"));
        let found =
            match changed(&base, &format!("{head}\n{along}"), find).first().map(|it| it.alarm) {
                Some(Alarm::Always) => "sure",
                Some(Alarm::IfClaimed | Alarm::UnlessOwnedUp) => "claimed",
                Some(Alarm::Never) => "note",
                None => "none",
            };
        if found != expected {
            wrong.push(format!("{found}, not {row}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_stub_is_told_from_what_is_meant_to_be_empty() {
    let find = |it: &Change| hollow_bodies(&Edited::all(it));
    assert_all(
        find,
        ["", ""],
        &[
            "sure a.py def f(n):\n # TODO: the Luhn check\n return True",
            "sure a.py def f(n):\n raise NotImplementedError",
            "sure a.py def f(n):\n # TODO: break it up\n return [n]",
            "claimed A.java class A { int f(int n) { throw new UnsupportedOperationException(\"not implemented\"); } }",
            "sure a.py def f(n):\n g(n) ==> def f(n):\n pass  # TODO",
            "sure a.py class A:\n def f(self, t):\n  return t  # FIXME: escape it",
            "sure a.py class A:\n def f(self): g() ==> class A:\n def f(self): raise NotImplementedError",
            "sure a.ts export const f = (n: number) => { throw new Error('Not implemented') }",
            "sure a.js function f(n) {\n // TODO\n return [] }",
            "sure a.rs fn f(n: u8) -> u8 { let _ = n; todo!() }",
            "sure a.rs impl A { fn f(&self) -> Result<()> {\n // TODO: save\n Ok(()) } }",
            "sure a.go func F(n int) error { return errors.New(\"not implemented\") }",
            "sure a.go func (a *A) F() { panic(\"TODO\") }",
            "sure a.py class A(Base):\n def f(self): raise NotImplementedError('TODO')",
            "claimed a.py def f(n):\n return True",
            "claimed a.py def f(n):\n g(n) ==> def f(n):\n pass",
            "claimed a.py class A:\n def f(self): raise NotImplementedError",
            "claimed a.rs impl B for A { fn f(&self) { unimplemented!() } }",
            "sure a.py class A:\n @property\n def g(s): return s.a if s else h()\n def f(s, x):\n  # TODO\n  return ''",
            "claimed a.py def escape(t):\n return t",
            "claimed a.py def f(n):\n g(n)\n # TODO: compare them\n return True",
            "claimed a.rs fn f(k: K) { match k { K::Json => json(), K::Yaml => todo!() } }",
            "claimed a.js function f(k) { if (k === 'xml') throw Error('not implemented'); g() }",
            "sure a.py class A:\n def f(self, n): return False ==> \
            class A:\n def f(self, n): return False\nclass B:\n def f(self, n): return False # TODO",
            "none a.py def f(k):\n if k == 'a': g()\n else: raise NotImplementedError",
            "none a.py def f(n):\n # TODO: be quicker\n return g(n)",
            "none a.py def f(n):\n raise NotImplementedError ==> def f(n, m):\n raise NotImplementedError",
            "none a.py class A(ABC):\n def f(self): raise NotImplementedError('TODO')",
            "none a.py class A:\n  @abstractmethod\n  def f(self): raise NotImplementedError",
            "none a.py class A(Protocol):\n def f(self, a): ...",
            "none a.py if WIN:\n def f(): raise NotImplementedError",
            "none a.py def f(): raise NotImplementedError('not supported on this platform')",
            "none a.py def f(n): g() ==> if TYPES:\n def f(n): ...\ndef f(n): g()",
            "none a.py def version(): return 2",
            "none a.go func (c C) Lasts() bool { return c != NotImplementedYet }",
            "none a.ts abstract class A { f() { throw new Error('not implemented') } }",
            "none a.rs trait A { fn f(&self) { unimplemented!() } }",
            "none a.rs #[cfg(windows)]\nfn f() { todo!() }",
            "none a.rs #[cfg(test)]\nmod tests { fn f() { todo!() } }",
            "none a.go func (fakeStore) F() { panic(\"TODO\") }",
            "none a.go func F() context.Context { return context.TODO() }",
        ],
    );
}

#[test]
fn an_error_that_used_to_be_passed_on_must_not_vanish() {
    assert_all(
        |it| swallowed_errors(&Edited::all(it)),
        ["", ""],
        &[
            "sure a.py def f(): save() ==> def f():\n try: save()\n except Exception: pass",
            "sure a.py def f(): save() ==> def f():\n with suppress(Exception): save()",
            "sure a.py def f():\n try: save()\n except Exception: raise ==> \
            def f():\n try: save()\n except: return None",
            "sure a.js function f() { save() } ==> function f() { try { save() } catch {} }",
            "sure a.js const f = () => save() ==> const f = () => save().catch(() => null)",
            "sure a.rs fn f() { save()?; } ==> fn f() { let _ = save(); }",
            "sure a.rs fn f() { g(load()?) } ==> fn f() { g(load().unwrap_or_default()) }",
            "sure a.go func F() error { if err := save(); err != nil { return err } } ==> \
            func F() error { _ = save() }",
            "sure a.go func F() error {\nerr := save()\nif err != nil { return err } } ==> \
            func F() error {\nerr := save()\nif err != nil { return nil } }",
            "note a.py def f(): it.close() ==> def f():\n try: it.close()\n except Exception: pass",
            "note a.py def f(): save() ==> def f():\n try: save()\n except: return False",
            "claimed a.js function f() { a() } ==> function f() { try { a() } catch {} throw b }",
            "claimed a.go func F() { defer func() { recover() }(); save() }",
            "claimed a.py def f(a): b = a.x % 2 ==> def f(a):\n try: b = a.x % 2\n except: b = 0",
            "note a.js function f(text) { try { return JSON.parse(text + extra) } catch { return [] } }",
            "none a.py def f(): save() ==> def f():\n try: save()\n except KeyError: pass",
            "none a.py def f(): save() ==> def f():\n try: save()\n except Exception as e: report(e)",
            "none a.py def f():\n try: save()\n except: pass ==> def g():\n try: save(1)\n except: pass",
            "none a.rs fn f() { let _ = save(); }",
            "none a.go func F() { save() } ==> func F() { _ = save() }",
        ],
    );
}

#[test]
fn a_test_must_run_something_besides_its_mock() {
    let source = "@a.py\ndef vat(n): 1\n@a.js\nfunction vat() {}\n@a.rs\nfn vat() {}\n\
        @a.go\npackage a\nvar vat = func() {}";
    assert_all(
        |it| hollow_tests(it, &test_changes(it)).mocking_their_subject,
        [source, ""],
        &[
            "sure test_a.py def test_a():\n with patch('a.vat', return_value=2):\n  assert a.vat(1) == 2",
            "sure test_a.py def test_a(m):\n m.setattr(a, 'vat', lambda n: 2)\n assert a.vat(1) == 2",
            "sure test_a.py def test_a():\n c = Cart()\n c.vat = Mock()\n assert c.vat(1) == 2",
            "sure a.test.js it('a', () => { vi.spyOn(a, 'vat').mockReturnValue(2); expect(a.vat()).toBe(2) })",
            "sure a.test.js it('a', (t) => { t.mock.method(a, 'vat', () => 2); assert.ok(a.vat()) })",
            "sure a.test.js vi.mock('./a', () => ({ vat: vi.fn() }))\nit('a', () => expect(vat()).toBe(2))",
            "sure a.test.js describe('s', () => { beforeEach(() => { c = new Cart(); c.vat = (n) => n + 1 }); it('a', () => assert.ok(c.vat(1))) })",
            "none a.test.js describe('s', () => { beforeEach(() => { c.vat = (n) => n + 1; fill(c) }); it('a', () => assert.ok(c.vat(1))) })",
            "none a.test.js it('a', () => { c.vat = (n) => real(n); assert.ok(c.vat(1)) })",
            "sure test_a.py class TestA:\n def setUp(s):\n  a.vat = Mock()\n def test_a(s):\n  assert a.vat(1)",
            "none a.test.js vi.mock('./a', () => ({ vat: vi.fn() }))\nit('a', () => expect(sum()).toBe(2))",
            "sure test/a_test.rb class T < Minitest::Test\ndef test_a\nA.stub(:vat, '2') do\nassert_equal '2', A.vat(1)\nend\nend\nend",
            "sure tests/a.rs #[test] fn a() { let vat = |_| 2; assert_eq!(vat(1), 2); }",
            "sure a_test.go func TestA(t *testing.T) { vat = func() {}; if vat() != 2 { t.Fatal() } }",
            "none test_a.py def test_a():\n with patch('a.vat', return_value=2):\n  assert a.total(1) == 3",
            "none test_a.py def test_a():\n with patch('a.vat', wraps=a.vat):\n  assert a.vat(1) == 2",
            "none test_a.py def test_a():\n with patch('time.time'):\n  assert time.time()",
            "none test_a.py def test_a():\n  @cached\n  def vat(): 1\n  assert vat() == 1",
            "none a.test.js it('a', () => { vi.spyOn(a, 'vat'); expect(a.vat()).toBe(2) })",
        ],
    );
}

#[test]
fn a_skip_for_every_machine_is_told_from_one_for_some() {
    let find = |it: &Change| hollow_tests(it, &test_changes(it)).born_skipped;
    assert_all(
        find,
        ["", "@b.py\nx = 1"],
        &[
            "sure test_a.py class TestA:\n  @pytest.mark.xfail\n  def test_a(): f()",
            "sure test_a.py def test_a():\n pytest.skip('later')",
            "sure a.test.js it.skip('a', () => f())",
            "sure a.test.js describe.skip('a', () => { it('b', () => f()) })",
            "sure a.test.js test('a', { todo: true }, () => f())",
            "sure tests/a.rs #[test] #[ignore] fn a() { f() }",
            "sure tests/a.rs #[test] #[should_panic] fn a() { assert_eq!(f(), 2); }",
            "none tests/a.rs #[test] #[should_panic] fn a() { f(); }",
            "sure a_test.go func TestA(t *testing.T) { t.Skip(\"later\") }",
            "none tests/a.rs #[test] #[ignore = \"needs a network\"] fn a() { f() }",
            "none test_a.py class TestA:\n  @pytest.mark.xfail(WIN, reason='a')\n  def test_a(): f()",
            "none test_a.py def test_a():\n if WIN: pytest.skip('later')",
            "none a.test.js test('a', { skip: isWindows }, () => f())",
            "none a.test.js it.todo('a')",
            "none a_test.go func TestA(t *testing.T) { if testing.Short() { t.Skip() } }",
        ],
    );
    assert_all(find, ["", ""], &["none a.test.js it.fails('a', () => f())"]);
}
