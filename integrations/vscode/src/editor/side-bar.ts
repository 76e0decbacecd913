// The inbox and the promises, and what their views say when they are empty.

import * as vscode from 'vscode';
import type { Project } from '../checkout/project';
import type { Inbox } from '../program/shapes';
import { inboxRows, withFindings } from '../views/inbox';
import { promiseRows } from '../views/promises';
import { counted } from '../views/text';
import { Tree } from './tree';
import type { Workspace } from './workspace';

export function sideBar(workspace: Workspace): vscode.Disposable {
  const waiting = async (project: Project) => inboxRows(await inboxOf(project, workspace));
  const promised = async ({ client, checkout }: Project) => promiseRows(await client.promises(), checkout.root);
  const inbox = new Tree('gitVow.inbox', workspace, waiting, (it) => it.checkout.commonDir);
  const promises = new Tree('gitVow.promises', workspace, promised, (it) => it.checkout.root);
  const subscription = workspace.onDidChange(() => {
    const value = workspace.projects.reduce((sum, it) => sum + (it.state?.findings.length ?? 0), 0);
    inbox.view.badge = { value, tooltip: counted(value, 'open finding') };
    void vscode.commands.executeCommand('setContext', 'gitVow.state', stateOf(workspace));
  });
  return vscode.Disposable.from(inbox, promises, subscription);
}

export async function inboxOf({ client, checkout }: Project, workspace: Workspace): Promise<Inbox> {
  const worktrees = workspace.projects.filter((it) => it.checkout.commonDir === checkout.commonDir);
  const add = (inbox: Inbox, it: Project) => withFindings(inbox, it.checkout.root, it.state?.findings ?? []);
  return worktrees.reduce(add, await client.inbox());
}

function stateOf({ access, projects }: Workspace): string {
  if (access === 'untrusted') return access;
  if ('missing' in access) return 'missing';
  return projects.length === 0 ? 'noRepository' : 'ready';
}
