// Decides when a checkout's state is worth a notification.

import type { State } from '../checkout/project';
import type { Verdict } from '../program/shapes';
import { summarise } from './summary';

export type NotifyWhen = 'review' | 'always' | 'never';

export class News {
  private known: { verdict: string | undefined; findings: Set<string> } | undefined;

  /** Takes in each state that is read. What was there when the editor opened is no news. */
  isWorthTelling(state: State, when: NotifyWhen): boolean {
    if (state.problem !== undefined) return false;
    const before = this.known;
    if (state.verdict?.running) {
      this.known ??= { verdict: undefined, findings: new Set() };
      return false;
    }
    const verdict = state.verdict && identity(state.verdict);
    const ids = state.findings.map((it) => it.id);
    if (before !== undefined && verdict === before.verdict) {
      // The diff can show a finding before its turn ends. It is news when the verdict comes.
      before.findings = new Set(ids.filter((id) => before.findings.has(id)));
      return false;
    }
    this.known = { verdict, findings: new Set(ids) };
    if (before === undefined || when === 'never') return false;
    if (when === 'always') return verdict !== undefined;
    // A finding that is still open after another turn has had its notification.
    if (ids.length > 0) return ids.some((id) => !before.findings.has(id));
    return summarise(state).tone === 'bad';
  }
}

/** What stays the same when a verdict is answered, probed or goes stale. */
function identity({ tree, base, claims, runs }: Verdict): string {
  return JSON.stringify([tree, base, claims.map((it) => it.text), runs.map((it) => [it.command, it.milliseconds])]);
}
