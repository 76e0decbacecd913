// Learns from the file system when a verdict, a finding or a branch may have changed.
//
// It reads none of these files. It leaves out those that the program's reading commands write, since
// each read would then cause the next.

import { type FSWatcher, readdirSync, watch } from 'node:fs';
import { join, posix } from 'node:path';

const WORKTREE = '(worktrees/[^/]+/)?';
const FOLDERS = anyOf(
  'worktrees(/[^/]+)?',
  `${WORKTREE}(vow|vow/queue|reftable)`,
  'refs(/vow|/(heads|notes|remotes)(/.+)?)?',
);
const FILES = anyOf(
  `${WORKTREE}(HEAD|reftable/tables\\.list|vow/(verdict|findings|card|watch)\\.json|vow/queue/[^.].*)`,
  'packed-refs|refs/vow/promises|refs/(heads|notes|remotes)/.+(?<!\\.lock)',
);

export class GitFolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(
    private readonly commonDir: string,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.enter('.');
  }

  dispose(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  /** Says whether it is a folder. */
  private enter(folder: string): boolean {
    const path = join(this.commonDir, folder);
    try {
      const watcher = watch(path, (_, name) => {
        if (name !== null) this.notice(posix.join(folder, name));
      });
      this.watchers.set(folder, watcher.on('error', this.onError));
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        const inner = posix.join(folder, entry.name);
        if (entry.isDirectory() && FOLDERS.test(inner)) this.enter(inner);
      }
      return true;
    } catch (error) {
      this.leave(folder);
      if (!['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) this.onError(error);
      return false;
    }
  }

  private leave(folder: string): void {
    for (const [watched, watcher] of this.watchers) {
      if (watched !== folder && !watched.startsWith(`${folder}/`)) continue;
      watcher.close();
      this.watchers.delete(watched);
    }
  }

  private notice(path: string): void {
    let isNewFolder = false;
    if (FOLDERS.test(path)) {
      // Git removes and makes folders of refs as it goes, and a watch stays with the old one.
      const wasWatched = this.watchers.has(path);
      this.leave(path);
      isNewFolder = this.enter(path) && !wasWatched;
    }
    if (isNewFolder || FILES.test(path)) this.onChange();
  }
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(${patterns.join('|')})$`);
}
