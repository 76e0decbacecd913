// One checkout's verdict and open findings, kept up to date.

import type { Client } from '../program/client';
import { messageOf } from '../program/process';
import type { Finding, Verdict } from '../program/shapes';
import { Coalesced } from './coalesce';
import { type Checkout, isInUse } from './find';
import { GitFolderWatcher } from './watch';

export interface State {
  verdict?: Verdict | undefined;
  findings: Finding[];
  /** Why the rest could not be read, or may be out of date. */
  problem?: string | undefined;
}

const SETTLE_MS = 500;

export class Project {
  /** Undefined until it has been read once. */
  state: State | undefined;
  private readonly reads = new Coalesced(() => this.read(), SETTLE_MS);
  private readonly closing = new AbortController();
  private readonly watcher: GitFolderWatcher;
  private watchProblem: string | undefined;
  private isWaiting = false;

  constructor(
    readonly checkout: Checkout,
    readonly client: Client,
    private readonly onRead: (project: Project) => void,
  ) {
    const onError = (error: unknown) => {
      this.watchProblem = `changes cannot be followed: ${messageOf(error)}`;
      this.refreshSoon();
    };
    this.watcher = new GitFolderWatcher(checkout.commonDir, this.refreshSoon.bind(this), onError);
    void this.refresh();
  }

  refresh(): Promise<void> {
    return this.reads.now();
  }

  refreshSoon(): void {
    this.reads.soon();
  }

  dispose(): void {
    this.closing.abort();
    this.reads.cancel();
    this.watcher.dispose();
  }

  private async read(): Promise<void> {
    if (this.isClosed()) return;
    // Reading writes to the git folder, which merely opening a repository must not do.
    this.state = isInUse(this.checkout) ? await this.ask() : { findings: [], problem: this.watchProblem };
    if (this.isClosed()) return;
    if (this.state.verdict?.running) void this.waitForReplay();
    this.onRead(this);
  }

  private async ask(): Promise<State> {
    const state: State = { findings: this.state?.findings ?? [], problem: this.watchProblem };
    const fail = (error: unknown) => void (state.problem = messageOf(error));
    // The verdict first: the findings of a replay that it calls finished are then on record.
    state.verdict = await this.client.verdict().catch(fail);
    state.findings = (await this.client.findings().catch(fail)) ?? state.findings;
    return state;
  }

  /** A replay that is killed changes no file, so only its lock tells of its end. */
  private async waitForReplay(): Promise<void> {
    if (this.isWaiting) return;
    this.isWaiting = true;
    try {
      await this.client.waitForReplay(this.closing.signal);
      this.refreshSoon();
    } catch {
      // The next read meets the same problem, and shows it.
    } finally {
      this.isWaiting = false;
    }
  }

  private isClosed(): boolean {
    return this.closing.signal.aborted;
  }
}
