import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { State } from '../../src/checkout/project';
import { News, type NotifyWhen } from '../../src/views/news';
import { headline, summarise } from '../../src/views/summary';
import { finding, verdict } from './samples';

const clean: State = { verdict: verdict(), findings: [] };
const red: State = { verdict: verdict({ tree: 't2', status: 'review_required' }), findings: [finding()] };

test('only a finished, sealed verdict on this tree with nothing open is good', () => {
  const rows: [Partial<State>, string][] = [
    [{}, 'good: No contradiction found'],
    [{ verdict: undefined }, 'plain: No verdict yet'],
    [{ verdict: verdict({ stale: true }) }, 'plain: Stale verdict'],
    [{ verdict: verdict({ running: true }) }, 'plain: Checking'],
    [{ verdict: verdict({ seal: 'unverified' }) }, 'doubtful: Unverified'],
    [{ verdict: verdict({ status: 'insufficient_evidence' }) }, 'doubtful: Insufficient evidence'],
    [{ verdict: verdict({ status: 'review_required' }) }, 'bad: Review required'],
    [{ findings: [finding()] }, 'bad: 1 open finding'],
    [{ findings: [finding()], verdict: verdict({ stale: true }) }, 'bad: 1 open finding'],
    [{ problem: 'the policy is damaged' }, 'doubtful: Cannot be read'],
  ];
  for (const [change, expected] of rows) {
    const { tone, title } = summarise({ ...clean, ...change });
    assert.equal(`${tone}: ${title}`, expected);
  }
});

test('a false claim is the first reason, until it is accepted', () => {
  const claim = { text: 'All tests pass', verdict: 'contradicted', why: 'one fails' } as const;
  const told = (accepted: boolean) =>
    headline(summarise({ ...red, verdict: verdict({ claims: [{ ...claim, accepted }] }) }));
  assert.equal(told(false), '1 open finding: “All tests pass” is contradicted: one fails');
  assert.equal(told(true), '1 open finding: test_fee fails now');
});

function told(when: NotifyWhen, ...states: State[]): boolean[] {
  const news = new News();
  return states.map((state) => news.isWorthTelling(state, when));
}

test('the setting says which verdicts are told', () => {
  const states = [{ findings: [] }, clean, red];
  assert.deepEqual(told('review', ...states), [false, false, true]);
  assert.deepEqual(told('always', ...states), [false, true, true]);
  assert.deepEqual(told('never', ...states), [false, false, false]);
});

test('a verdict is told once, when its replay has ended', () => {
  const running = { ...red, verdict: verdict({ tree: 't2', running: true }) };
  const stale = { ...red, verdict: verdict({ tree: 't2', stale: true }) };
  const answered = { verdict: verdict({ tree: 't2' }), findings: [] };
  const unread = { findings: [], problem: 'locked' };
  const expected = [false, false, true, false, false, false, false];
  assert.deepEqual(told('always', clean, running, red, unread, red, stale, answered), expected);
  assert.deepEqual(told('review', running, red), [false, true]);
});

test('what was open before is no news, and a further finding is', () => {
  const again = { ...red, verdict: verdict({ tree: 't3', status: 'review_required' }) };
  const further = { verdict: verdict({ tree: 't4' }), findings: [finding(), finding({ id: 'aaaa0002' })] };
  assert.deepEqual(told('review', red, again, further), [false, false, true]);
});

test('a finding is told even if it was read a moment before its verdict', () => {
  assert.deepEqual(told('review', clean, { ...clean, findings: red.findings }, red), [false, false, true]);
});
