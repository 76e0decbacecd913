// A throwaway folder, and waiting for what another process does.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { TestContext } from 'node:test';
import { setTimeout } from 'node:timers/promises';

/** Only a failure waits this long. */
export const PATIENCE_MS = 120_000;

export function newFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), 'vow-editor-')));
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

export function scratch(t: TestContext): string {
  const folder = newFolder();
  t.after(() => {
    removeFolder(folder);
  });
  return folder;
}

export function write(file: string, text: string, mode = 0o644): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode });
  return file;
}

export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await setTimeout(50);
  }
}
