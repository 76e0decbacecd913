import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inboxRows, withFindings } from '../../src/views/inbox';
import { promiseRows } from '../../src/views/promises';
import { finding, item, promise } from './samples';

test('a finding is answered in its own worktree, or by its branch if it has none', () => {
  const items = [item({ worktree: '/shop-fees', place: 'a:b.py:12' }), item({ worktree: null, place: 'c.py' })];
  const [there, nowhere] = inboxRows({ items, sessions: [] })[0]?.children ?? [];
  assert.deepEqual(there?.finding, { id: 'aaaa0001', why: 'it fails', folder: '/shop-fees' });
  assert.deepEqual(there.place, { folder: '/shop-fees', path: 'a:b.py', line: 12 });
  assert.deepEqual(nowhere?.finding, { id: 'aaaa0001', why: 'it fails', folder: '/shop', branch: 'fees' });
  assert.equal(nowhere.place, undefined);
});

test("items are grouped, and a later program's kind is still shown", () => {
  const items = ['uncommitted', 'unpushed', 'new_kind'].map((kind) => item({ kind, id: null }));
  const groups = inboxRows({ items, sessions: [] }).map((it) => `${it.label} ${it.children?.length ?? 0}`);
  assert.deepEqual(groups, ['Work that is only here 2', 'new kind 1']);
});

test('a finding that only a check by hand has shown joins the inbox', () => {
  const findings = [finding(), finding({ id: 'aaaa0002', path: null })];
  const { items } = withFindings({ items: [item()], sessions: [] }, '/shop', findings);
  assert.deepEqual(
    items.map((it) => it.id),
    ['aaaa0002', 'aaaa0001'],
  );
});

test('a promise goes beneath its parent, wherever the file has it', () => {
  const rows = promiseRows([promise('b', 'a', 'not_run'), promise('a', null, 'fail')], '/shop');
  const shown = rows.map((it) => [it.label, it.description, it.children?.map((child) => child.description)]);
  assert.deepEqual(shown, [['Promise a', 'fails', ['not run']]]);
});
