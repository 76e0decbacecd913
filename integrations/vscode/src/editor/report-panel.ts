// The program's HTML report in a panel, which follows the verdict. No script runs in it.

import { basename } from 'node:path';
import * as vscode from 'vscode';
import { Coalesced } from '../checkout/coalesce';
import type { Project } from '../checkout/project';
import { themed } from '../views/page';
import { label } from '../views/text';
import type { Workspace } from './workspace';

const SETTLE_MS = 100;

export class ReportPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  /** Whose page it shows, and what its verdict was then. */
  private shown: { project: Project; verdict: string } | undefined;
  private readonly updates = new Coalesced(() => this.update(), SETTLE_MS);
  private readonly subscription: vscode.Disposable;

  constructor(private readonly workspace: Workspace) {
    this.subscription = workspace.onDidChange(this.updates.soon.bind(this.updates));
  }

  show(project: Project, page: string): void {
    this.panel ??= this.open();
    this.panel.title = `Verdict: ${label(basename(project.checkout.root))}`;
    this.panel.webview.html = themed(page);
    this.shown = { project, verdict: verdictOf(project) };
    this.panel.reveal(undefined, true);
  }

  dispose(): void {
    this.updates.cancel();
    this.subscription.dispose();
    this.panel?.dispose();
  }

  private open(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      'gitVow.report',
      'Verdict',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: false, enableCommandUris: false, localResourceRoots: [], enableFindWidget: true },
    );
    panel.onDidDispose(() => (this.panel = this.shown = undefined));
    return panel;
  }

  private async update(): Promise<void> {
    const { shown } = this;
    if (shown === undefined) return;
    if (!this.workspace.projects.includes(shown.project)) {
      this.panel?.dispose();
      return;
    }
    const verdict = verdictOf(shown.project);
    if (verdict === shown.verdict) return;
    const page = await shown.project.client.page().catch(() => undefined);
    if (this.shown !== shown || this.panel === undefined) return;
    shown.verdict = verdict;
    // An old page must not pass for the present one. The status item says what went wrong.
    if (page === undefined) this.panel.dispose();
    else this.panel.webview.html = themed(page);
  }
}

function verdictOf({ state }: Project): string {
  return JSON.stringify(state?.verdict ?? null);
}
