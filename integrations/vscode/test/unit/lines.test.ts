import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnosticMessage, lineOf, reproduction } from '../../src/views/findings';
import { agentMarks, unnoticedMarks } from '../../src/views/marks';
import { finding, verdict } from './samples';

test('a deleted test does not mark whatever now has its line', () => {
  const lost = finding({ kind: 'lost_test', why: 'test_fee is gone', in_base: true });
  assert.deepEqual([lineOf(finding()), lineOf(lost)], [8, 0]);
  assert.equal(diagnosticMessage(lost), 'lost test: test_fee is gone\nIt was at line 9 before the change.');
});

test('a diagnostic says how the finding stands, and what the test printed', () => {
  const declined = finding({ obstacle: 'overridden', evidence: ['4 != 4.5\n\x1b[2J', 'reproduce: pytest'] });
  const expected = 'regression: test_fee fails now\nIt was declined, and is still there.\n4 != 4.5\n‹U+001B›[2J';
  assert.equal(diagnosticMessage(declined), expected);
});

test("a finding is reproduced by the program's command, and never by one that a test printed", () => {
  const evidence = ['reproduce: printed', 'reproduce: pytest -k fee'];
  assert.deepEqual(reproduction(finding({ evidence })), { command: 'pytest -k fee' });
  assert.equal(reproduction(finding({ evidence, kind: 'old_test_fails' })), 'replay');
  assert.equal(reproduction(finding({ kind: 'secret', needs_run: false })), undefined);
});

test('survivors are marked on their own tree only', () => {
  const part = { path: 'a.py', line: 3, end_line: 5, kind: 'emptied', function: 'fee', outcome: 'unnoticed' };
  const others = [{ outcome: 'noticed' }, { outcome: 'broken' }, { path: 'b.py' }];
  const parts = [{ whole_suite: true }, { kind: 'reverted', line: 0, end_line: 0 }, ...others];
  const probed = verdict({ probes: { parts: parts.map((it) => ({ ...part, ...it })) } });
  assert.deepEqual(unnoticedMarks(probed, 'a.py'), [
    { first: 2, last: 4, note: 'No test notices when fee is emptied' },
    { first: 0, last: 0, note: 'The nearest tests do not notice when this is taken back' },
  ]);
  assert.deepEqual(unnoticedMarks({ ...probed, stale: true }, 'a.py'), []);
});

test("an agent's lines are one mark until a person's line or another intent", () => {
  const authors = ['Fees', 'Fees', undefined, 'Fees', 'Tax'];
  const lines = authors.map((intent, index) => ({
    line: index + 1,
    ...(intent ? { author: 'agent', session: 's', intent } : { author: 'human' }),
  }));
  assert.deepEqual(agentMarks({ lines, sessions: [{ id: 's', agent: 'codex' }] }), [
    { first: 0, last: 1, note: 'Written by codex: Fees' },
    { first: 3, last: 3, note: 'Written by codex: Fees' },
    { first: 4, last: 4, note: 'Written by codex: Tax' },
  ]);
});

test("a line says when its author is git-ai's word", () => {
  const lines = [{ line: 1, author: 'agent', source: 'git_ai', session: 's' }];
  const [mark] = agentMarks({ lines, sessions: [{ id: 's', agent: 'cursor' }] });
  assert.equal(mark?.note, "Written by cursor, by git-ai's notes");
});
