// The program's commands, as functions.

import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Programs } from './locate';
import type { Ending, Invocation, Run } from './process';
import type { Blame, Decision, Finding, Inbox, ListedPromise, PromiseRun, Verdict } from './shapes';

export type Answer = 'accept' | 'decline';

export interface Check {
  /** Without one, the agent's last turn or the last commit is checked. */
  message?: string;
  probe?: boolean;
}

export interface Checked {
  verdict: Verdict;
  page: string;
}

const NO_VERDICT = 'there is no verdict yet';
const NO_PROMISES = 'there is no promises.yaml';

export class Client {
  constructor(
    readonly programs: Programs,
    private readonly cwd: string,
    private readonly run: Run,
  ) {}

  verdict(): Promise<Verdict | undefined> {
    return unless(NO_VERDICT, this.json(['verdict', '--json']));
  }

  /** Blocks on the replay's lock, so it also returns when the replay is killed. */
  async waitForReplay(signal: AbortSignal): Promise<void> {
    await this.json(['verdict', '--wait', '--json'], { signal });
  }

  page(): Promise<string | undefined> {
    return unless(NO_VERDICT, this.text(['verdict', '--html']));
  }

  async findings(): Promise<Finding[]> {
    return (await this.json<{ branch: Finding[] }>(['decisions', '--json'])).branch;
  }

  inbox(): Promise<Inbox> {
    return this.json(['inbox', '--json']);
  }

  blame(path: string): Promise<Blame> {
    return this.json(['blame', '--json', '--', path]);
  }

  decide(id: string, answer: Answer, reason: string, branch?: string): Promise<Decision[]> {
    const options = [...(reason ? [`--reason=${reason}`] : []), ...(branch ? [`--branch=${branch}`] : [])];
    return this.json(['decide', '--json', ...options, '--', id, answer]);
  }

  async verify({ message, probe }: Check, signal: AbortSignal): Promise<Checked> {
    const folder = await mkdtemp(join(tmpdir(), 'git-vow-'));
    try {
      const page = join(folder, 'verdict.html');
      const options = [...(message === undefined ? [] : ['--transcript=-']), ...(probe ? ['--probe'] : [])];
      const args = ['verify', '--json', `--html=${page}`, ...options];
      const verdict = await this.json<Verdict>(args, { input: message, signal });
      return { verdict, page: await readFile(page, 'utf8') };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async promises(): Promise<ListedPromise[]> {
    const listed = this.json<ListedPromise[]>(['list', '--json'], { file: this.programs.promise });
    return (await unless(NO_PROMISES, listed)) ?? [];
  }

  verifyPromises(id: string | undefined, signal: AbortSignal): Promise<PromiseRun> {
    const args = ['verify', '--json', ...(id === undefined ? [] : ['--', id])];
    return this.json(args, { file: this.programs.promise, signal });
  }

  private async json<T>(args: string[], more: Partial<Invocation> = {}): Promise<T> {
    const text = await this.text(args, more);
    try {
      return JSON.parse(text) as T;
    } catch {
      throw new Error(`${more.file ?? this.programs.vow} printed no JSON. Check the setting gitVow.path.`);
    }
  }

  /** An exit code tells the result, so a failure is known by having printed none. */
  private async text(args: string[], more: Partial<Invocation> = {}): Promise<string> {
    const invocation = { file: this.programs.vow, args, cwd: this.cwd, ...more };
    const ending = await this.run(invocation);
    if (ending.code === null || ending.stdout.trim() === '') throw new Error(complaint(invocation.file, ending));
    return ending.stdout;
  }
}

function complaint(file: string, { code, stderr }: Ending): string {
  const words = (/^error: (.*)/ms.exec(stderr)?.[1] ?? stderr).trim();
  if (words !== '') return words.replace(/\n(why|next): /g, '; ');
  return `${basename(file)} ${code === null ? 'was killed' : `exited with ${code} and printed nothing`}`;
}

async function unless<T>(absence: string, result: Promise<T>): Promise<T | undefined> {
  try {
    return await result;
  } catch (error) {
    if (error instanceof Error && error.message.startsWith(absence)) return undefined;
    throw error;
  }
}
