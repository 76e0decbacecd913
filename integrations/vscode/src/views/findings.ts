// How a finding is worded, where it is shown, and how it is reproduced.

import type { Finding } from '../program/shapes';
import { lines, oneLine, words } from './text';

const REPRODUCE = 'reproduce: ';
const EVIDENCE_LINES = 8;
/** The command of any other kind fails only with the base's tests, which the work tree no longer has. */
const FAILS_AS_IT_IS = ['regression', 'new_test_fails', 'broken_promise'];
/** Their reason makes sense only after their name. */
const BY_A_RULE = ['path_rule', 'weakened_promise'];

const OBSTACLES: Partial<Record<string, string>> = {
  overridden: 'It was declined, and is still there.',
  relayed: 'The agent says that you accepted it. Accept it to confirm that.',
  stale: 'It was accepted, and has changed since.',
  referred: 'It was referred to someone else.',
  reopened: 'It was accepted for another scope.',
  unauthorised: 'Whoever accepted it is no authority.',
};

export function describe({ kind, finding, why }: Finding): string {
  return BY_A_RULE.includes(kind) ? `${finding}: ${why}` : why;
}

/** From 0. A line of the base's file is not one of this file, so such a finding goes at the top. */
export function lineOf({ line, in_base }: Finding): number {
  return line === undefined || in_base ? 0 : Math.max(line - 1, 0);
}

export function diagnosticMessage(finding: Finding): string {
  const evidence = finding.evidence.filter((it) => !it.startsWith(REPRODUCE) && it !== finding.why);
  const parts = [
    oneLine(`${words(finding.kind)}: ${describe(finding)}`),
    OBSTACLES[finding.obstacle ?? ''],
    finding.in_base && `It was at line ${finding.line ?? 1} before the change.`,
    finding.unchecked && 'It was found before the latest edits.',
    ...lines(evidence.join('\n')).split('\n').slice(-EVIDENCE_LINES),
  ];
  return parts.filter(Boolean).join('\n');
}

/** A shell line for the work tree, or else a new replay. One that the diff shows needs neither. */
export function reproduction(finding: Finding): { command: string } | 'replay' | undefined {
  // The program puts it last, after what the test printed.
  const last = finding.evidence.at(-1);
  if (last?.startsWith(REPRODUCE) && FAILS_AS_IT_IS.includes(finding.kind)) {
    return { command: last.slice(REPRODUCE.length) };
  }
  return finding.needs_run ? 'replay' : undefined;
}
