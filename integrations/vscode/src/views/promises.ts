// The promises as rows.

import type { ListedPromise } from '../program/shapes';
import type { Row } from './row';
import type { Tone } from './summary';
import { words } from './text';

const RESULTS: Partial<Record<string, [words: string, icon: string, tone: Tone]>> = {
  pass: ['holds', 'pass', 'good'],
  fail: ['fails', 'error', 'bad'],
  weakened: ['weakened', 'error', 'bad'],
  unbacked: ['unbacked', 'warning', 'doubtful'],
  unverified: ['unverified', 'unverified', 'doubtful'],
  stale: ['stale', 'history', 'plain'],
};

const STALE = 'It passed with other variables, tools or packages than the editor has now.';

export function promiseRows(promises: ListedPromise[], folder: string): Row[] {
  const byParent = new Map<string | null, Row[]>();
  const beneath = (parent: string | null): Row[] => {
    const rows = byParent.get(parent) ?? [];
    byParent.set(parent, rows);
    return rows;
  };
  for (const { id, title, parent, result, detail, verifiers } of promises) {
    const [description, name, tone] = RESULTS[result] ?? [words(result), 'circle-large-outline', 'plain'];
    beneath(parent).push({
      key: id,
      label: title,
      description,
      tooltip: [title, result === 'stale' && STALE, detail, ...verifiers.map((it) => `$ ${it.run}`)]
        .filter(Boolean)
        .join('\n'),
      icon: { name, tone },
      children: beneath(id),
      promise: { id, folder },
    });
  }
  return beneath(null);
}
