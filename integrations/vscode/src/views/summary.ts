// A checkout's state in a few words, for the status bar, notifications and the chat.

import type { State } from '../checkout/project';
import type { Verdict } from '../program/shapes';
import { describe } from './findings';
import { counted } from './text';

export type Tone = 'good' | 'bad' | 'doubtful' | 'plain';

export interface Summary {
  tone: Tone;
  icon: string;
  /** Our own words only. */
  title: string;
  /** The heaviest first. They are still to be escaped. */
  reasons: string[];
}

const STALE = 'The work tree has changed since this verdict.';
const RUNNING = 'A replay is running.';
const UNVERIFIED = 'The verdict is neither sealed nor signed, so anyone could have written it.';

/** Only a finished, sealed verdict on this very tree, with nothing open, is called good. */
export function summarise({ verdict, findings, problem }: State): Summary {
  const cautions = [
    ...(verdict?.running ? [RUNNING] : []),
    ...(verdict?.stale ? [STALE] : []),
    ...(verdict?.seal === 'unverified' ? [UNVERIFIED] : []),
  ];
  const reasons = [
    ...new Set([
      ...(problem === undefined ? [] : [problem]),
      ...claimsThatAre('contradicted', verdict),
      ...findings.map(describe),
      ...(verdict === undefined ? [] : otherReasons(verdict)),
      ...cautions,
    ]),
  ];
  const say = (tone: Tone, icon: string, title: string): Summary => {
    return { tone, icon: verdict?.running ? 'sync~spin' : icon, title, reasons };
  };
  if (problem !== undefined) return say('doubtful', 'warning', 'Cannot be read');
  if (findings.length > 0) return say('bad', 'error', counted(findings.length, 'open finding'));
  if (verdict === undefined) return say('plain', 'shield', 'No verdict yet');
  if (verdict.running) return say('plain', 'sync~spin', 'Checking');
  if (verdict.stale) return say('plain', 'history', 'Stale verdict');
  if (verdict.seal === 'unverified') return say('doubtful', 'unverified', 'Unverified');
  if (verdict.status === 'review_required') return say('bad', 'error', 'Review required');
  if (verdict.status === 'no_contradiction') return say('good', 'pass', 'No contradiction found');
  return say('doubtful', 'question', 'Insufficient evidence');
}

export function headline({ title, reasons: [first] }: Summary): string {
  return first === undefined ? title : `${title}: ${first}`;
}

function otherReasons(verdict: Verdict): string[] {
  // A signal that is a finding is told as one, for as long as that is open.
  const signals = verdict.signals.filter((it) => (it.needs_review && it.finding === undefined) || it.inconclusive);
  return [
    ...signals.filter((it) => it.needs_review).map((it) => it.why),
    ...claimsThatAre('unknown', verdict),
    ...signals.filter((it) => !it.needs_review).map((it) => it.why),
    ...(verdict.status === 'no_contradiction' ? claimsThatAre('supported', verdict) : []),
  ];
}

function claimsThatAre(judgement: string, verdict: Verdict | undefined): string[] {
  const claims = verdict?.claims.filter((it) => it.verdict === judgement && !it.accepted) ?? [];
  return claims.map((it) => `“${it.text}” is ${judgement}: ${it.why}`);
}
