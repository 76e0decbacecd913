// The inbox as rows.

import type { Finding, Inbox, InboxItem, Session } from '../program/shapes';
import { describe } from './findings';
import type { Row } from './row';
import type { Tone } from './summary';
import { counted, words } from './text';

const KINDS: Partial<Record<string, [heading: string, icon: string, tone: Tone]>> = {
  finding: ['Open findings', 'error', 'bad'],
  refused_command: ['Commands that did not run', 'terminal', 'doubtful'],
  denied_command: ['Commands that did not run', 'circle-slash', 'doubtful'],
  replay: ['Replays with no result', 'sync', 'doubtful'],
  uncommitted: ['Work that is only here', 'diff', 'plain'],
  unpushed: ['Work that is only here', 'repo-push', 'plain'],
  problem: ['Problems', 'warning', 'doubtful'],
};

/** The inbox lacks a finding that only a check by hand has shown, and one with no line has no other place. */
export function withFindings(inbox: Inbox, worktree: string, findings: Finding[]): Inbox {
  const lacking = findings.filter(({ id }) => inbox.items.every((it) => it.id !== id));
  const items = lacking.map((finding): InboxItem => {
    const { id, path, line } = finding;
    const place = path !== null && line !== undefined ? `${path}:${line}` : path;
    const where = { repository: null, worktree, branch: null, place };
    return { kind: 'finding', id, ...where, why: describe(finding), note: null, next: `git vow decide ${id} accept` };
  });
  return { ...inbox, items: [...items, ...inbox.items] };
}

export function inboxRows({ items, sessions }: Inbox): Row[] {
  const groups = new Map<string, Row[]>();
  for (const item of items) {
    const [heading, name, tone] = KINDS[item.kind] ?? [words(item.kind), 'info', 'plain'];
    groups.set(heading, [...(groups.get(heading) ?? []), { ...itemRow(item), icon: { name, tone } }]);
  }
  if (sessions.length > 0) groups.set('Sessions', sessions.map(sessionRow));
  return [...groups].map(([label, children]) => ({ key: label, label, description: `${children.length}`, children }));
}

function itemRow({ kind, id, repository, worktree, branch, why, place, note, next }: InboxItem): Row {
  const row: Row = {
    key: `${next} ${why}`,
    label: why,
    description: [branch, place].filter(Boolean).join(' · '),
    tooltip: [why, place, note, `$ ${next}`].filter(Boolean).join('\n'),
    next,
  };
  const folder = worktree ?? repository;
  if (kind === 'finding' && id !== null && folder !== null) {
    row.finding = { id, why, folder, ...(worktree === null && branch !== null && { branch }) };
  }
  if (place !== null && worktree !== null) {
    const [, path = place, line = '1'] = /^(.*):(\d+)$/s.exec(place) ?? [];
    row.place = { folder: worktree, path, line: Number(line) };
  }
  return row;
}

function sessionRow({ id, short_id, agent, intent, branch, commits, verdict, settled, cost_usd }: Session): Row {
  const facts = [
    agent,
    branch,
    commits > 0 && counted(commits, 'commit'),
    settled ? 'settled' : verdict && words(verdict),
    cost_usd !== null && `$${cost_usd.toFixed(2)}`,
  ];
  const description = facts.filter(Boolean).join(' · ');
  const label = intent ?? short_id;
  return { key: id, label, description, tooltip: `${label}\n${description}`, icon: { name: 'hubot', tone: 'plain' } };
}
