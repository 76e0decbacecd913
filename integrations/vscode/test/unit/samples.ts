// Values for the tests to vary. The journey holds the shapes against the real program.

import type { Finding, InboxItem, ListedPromise, Verdict } from '../../src/program/shapes';

export const MARKUP = '[run](command:evil) ![i](https://example.com/i.png) <b>x</b> **y** $(bug) www.example.com';

export function verdict(more: Partial<Verdict> = {}): Verdict {
  const runs = [{ command: 'pytest', milliseconds: 10 }];
  const state = { stale: false, running: false, seal: 'sealed' } as const;
  return { status: 'no_contradiction', tree: 't1', base: 'b', claims: [], signals: [], runs, ...state, ...more };
}

export function finding(more: Partial<Finding> = {}): Finding {
  const what = { id: 'aaaa0001', kind: 'regression', finding: 'failure of test_fee', why: 'test_fee fails now' };
  const state = { needs_run: true, obstacle: 'undecided', unchecked: false };
  return { ...what, evidence: [], path: 'test_cart.py', line: 9, ...state, ...more };
}

export function item(more: Partial<InboxItem> = {}): InboxItem {
  const where = { repository: '/shop', worktree: '/shop', branch: 'fees', place: null };
  return { kind: 'finding', id: 'aaaa0001', ...where, why: 'it fails', note: null, next: 'git vow decide', ...more };
}

export function promise(id: string, parent: string | null, result = 'pass'): ListedPromise {
  return { id, title: `Promise ${id}`, parent, result, detail: '', verifiers: [] };
}
