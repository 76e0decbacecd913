// Where a checkout and its git folder are. This runs nothing.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export interface Checkout {
  root: string;
  /** The git folder that all worktrees of the repository share. */
  commonDir: string;
}

export function findCheckout(folder: string): Checkout | undefined {
  for (let root = folder; ; root = dirname(root)) {
    const gitDir = gitDirOf(root);
    if (gitDir !== undefined) return { root, commonDir: resolve(gitDir, lineOf(join(gitDir, 'commondir')) ?? '.') };
    if (root === dirname(root)) return undefined;
  }
}

/** Whether git-vow has ever worked in this repository. */
export function isInUse({ commonDir }: Checkout): boolean {
  return existsSync(join(commonDir, 'vow'));
}

/** A path from a record can be anything, so one that leaves the checkout is no file of it. */
export function fileIn(root: string, path: string): string | undefined {
  const file = resolve(root, path);
  const inside = relative(root, file);
  if (isAbsolute(inside) || inside.split(sep)[0] === '..') return undefined;
  try {
    return statSync(file).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

function gitDirOf(root: string): string | undefined {
  const gitDir = resolve(root, lineOf(join(root, '.git'))?.replace(/^gitdir: /, '') ?? '.git');
  return existsSync(join(gitDir, 'HEAD')) ? gitDir : undefined;
}

function lineOf(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch {
    return undefined;
  }
}
