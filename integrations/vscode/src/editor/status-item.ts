// The verdict in the status bar.

import { basename } from 'node:path';
import * as vscode from 'vscode';
import { type Summary, summarise, type Tone } from '../views/summary';
import { markdown } from '../views/text';
import type { Workspace } from './workspace';

const MAX_REASONS = 8;
const BACKGROUNDS: Partial<Record<Tone, vscode.ThemeColor>> = {
  bad: new vscode.ThemeColor('statusBarItem.errorBackground'),
  doubtful: new vscode.ThemeColor('statusBarItem.warningBackground'),
};

export function statusItem(workspace: Workspace): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('verdict', vscode.StatusBarAlignment.Left);
  item.name = 'git-vow';
  const draw = () => {
    const shown = whatToShow(workspace);
    if (shown === undefined) {
      item.hide();
      return;
    }
    const { tone, icon, title, reasons, command, heading = 'git-vow' } = shown;
    item.text = `$(${icon}) vow: ${title.toLowerCase()}`;
    item.accessibilityInformation = { label: `git-vow: ${title}`, role: 'button' };
    const list = reasons.slice(0, MAX_REASONS).map((it) => `- ${markdown(it)}`);
    item.tooltip = new vscode.MarkdownString([`**${markdown(heading)}: ${title}**`, '', ...list].join('\n'));
    item.backgroundColor = BACKGROUNDS[tone];
    item.command = command;
    item.show();
  };
  return vscode.Disposable.from(item, workspace.onDidChange(draw), vscode.window.onDidChangeActiveTextEditor(draw));
}

function whatToShow({ access, current }: Workspace): (Summary & { command: string; heading?: string }) | undefined {
  if (access === 'untrusted') {
    const reasons = ['git-vow runs nothing until you trust this workspace.'];
    return { tone: 'plain', icon: 'lock', title: 'Restricted', reasons, command: 'workbench.trust.manage' };
  }
  if ('missing' in access) {
    const reasons = [access.missing];
    return { tone: 'doubtful', icon: 'warning', title: 'Not installed', reasons, command: 'gitVow.howToInstall' };
  }
  if (current?.state === undefined) return undefined;
  const { verdict, problem } = current.state;
  const command = problem ? 'gitVow.showOutput' : verdict ? 'gitVow.showReport' : 'gitVow.inbox.focus';
  return { ...summarise(current.state), command, heading: basename(current.checkout.root) };
}
