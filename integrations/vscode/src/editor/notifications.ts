// Tells the person of a new verdict, and of a program that is missing.

import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Project } from '../checkout/project';
import { News, type NotifyWhen } from '../views/news';
import { headline, summarise } from '../views/summary';
import { notify } from './messages';
import type { Workspace } from './workspace';

export class Notifications implements vscode.Disposable {
  private readonly news = new WeakMap<Project, News>();
  private readonly muted = new Set<Project>();
  private readonly subscription: vscode.Disposable;
  private toldMissing: string | undefined;

  constructor(private readonly workspace: Workspace) {
    this.subscription = workspace.onDidChange(() => {
      this.tellIfMissing();
      for (const project of workspace.projects) this.tellIfNew(project);
    });
  }

  /** For a check whose result the person is about to be shown. */
  async without<T>(project: Project, check: () => Promise<T>): Promise<T> {
    this.muted.add(project);
    try {
      return await check();
    } finally {
      await project.refresh();
      this.muted.delete(project);
    }
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private tellIfMissing(): void {
    const { access } = this.workspace;
    const missing = access !== 'untrusted' && 'missing' in access ? access.missing : undefined;
    if (missing !== undefined && missing !== this.toldMissing) {
      notify('doubtful', missing, {
        'How to install': () => vscode.commands.executeCommand('gitVow.howToInstall'),
        'Set the path': () => vscode.commands.executeCommand('workbench.action.openSettings', 'gitVow.path'),
      });
    }
    this.toldMissing = missing;
  }

  private tellIfNew(project: Project): void {
    if (project.state === undefined) return;
    const news = this.news.get(project) ?? new News();
    this.news.set(project, news);
    const when = vscode.workspace.getConfiguration('gitVow').get<NotifyWhen>('notify', 'review');
    if (!news.isWorthTelling(project.state, when) || this.muted.has(project)) return;
    const summary = summarise(project.state);
    const { root } = project.checkout;
    const where = this.workspace.projects.length > 1 ? `${basename(root)}: ` : '';
    notify(summary.tone, where + headline(summary), {
      'Show the report': () => vscode.commands.executeCommand('gitVow.showReport', root),
      'Open the inbox': () => vscode.commands.executeCommand('gitVow.inbox.focus'),
    });
  }
}
