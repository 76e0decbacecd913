// Runs a program to its end, with no shell in between.

import { spawn } from 'node:child_process';

export interface Invocation {
  file: string;
  args: string[];
  cwd: string;
  input?: string | undefined;
  signal?: AbortSignal | undefined;
  /** Gets stdout and stderr as they come, and the ending then holds neither. */
  onOutput?: (text: string) => void;
}

export interface Ending {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export type Run = (invocation: Invocation) => Promise<Ending>;

export const run: Run = ({ file, args, cwd, input, signal, onOutput }) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // In a group of its own, so that stopping it also stops what it started.
    const child = spawn(file, args, { cwd, env: environment(), detached: true });
    const stop = () => {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, 'SIGTERM');
      } catch {
        // It has just ended.
      }
    };
    signal?.addEventListener('abort', stop);
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', onOutput ?? ((text: string) => (printed[name] += text)));
    }
    // A program that fails early does not read its input, and its exit code says more.
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', reject).on('close', (code) => {
      signal?.removeEventListener('abort', stop);
      if (signal?.aborted) reject(signal.reason as Error);
      else resolve({ code, ...printed });
    });
  });

/**
 * Without the extension host's own variables, which the editor keeps from its terminals too. With them a
 * pass from a terminal would be stale here, and a test that starts Electron would get Node.
 */
function environment(): NodeJS.ProcessEnv {
  const isTheHosts = (name: string) => /^(ELECTRON|VSCODE|CODE_SERVER)_/.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isTheHosts(name)));
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
