// The stretches of a file that get a mark in the gutter.

import type { Blame, Verdict } from '../program/shapes';

export interface Mark {
  /** From 0, and inclusive. */
  first: number;
  last: number;
  /** Still to be escaped. */
  note: string;
}

/** A stale verdict's lines are those of another tree, so it gives none. */
export function unnoticedMarks(verdict: Verdict | undefined, path: string): Mark[] {
  if (verdict === undefined || verdict.stale) return [];
  const survivors = verdict.probes?.parts.filter((it) => it.path === path && it.outcome === 'unnoticed') ?? [];
  return survivors.map((part) => {
    const who = part.whole_suite ? 'No test notices' : 'The nearest tests do not notice';
    const what = part.kind === 'emptied' ? `${part.function ?? 'this function'} is emptied` : 'this is taken back';
    return { first: Math.max(part.line - 1, 0), last: Math.max(part.end_line - 1, 0), note: `${who} when ${what}` };
  });
}

/** One for each run of lines that share an agent and an intent. */
export function agentMarks({ lines, sessions }: Blame): Mark[] {
  const marks: Mark[] = [];
  for (const { line, source, session, intent } of lines.filter((it) => it.author === 'agent')) {
    const agent = sessions.find((it) => it.id === session)?.agent ?? 'an agent';
    const who = source === 'git_ai' ? `Written by ${agent}, by git-ai's notes` : `Written by ${agent}`;
    const note = intent === undefined ? who : `${who}: ${intent}`;
    const previous = marks.at(-1);
    if (previous?.note === note && previous.last === line - 2) previous.last += 1;
    else marks.push({ first: line - 1, last: line - 1, note });
  }
  return marks;
}
