// Draws rows in a view of the side bar. It reads them only while the view can be seen.

import { basename } from 'node:path';
import * as vscode from 'vscode';
import { Coalesced } from '../checkout/coalesce';
import { fileIn } from '../checkout/find';
import type { Project } from '../checkout/project';
import { messageOf } from '../program/process';
import type { Row } from '../views/row';
import type { Tone } from '../views/summary';
import { inert, label, lines } from '../views/text';
import type { Workspace } from './workspace';

const SETTLE_MS = 100;
const COLORS: Partial<Record<Tone, vscode.ThemeColor>> = {
  good: new vscode.ThemeColor('testing.iconPassed'),
  bad: new vscode.ThemeColor('errorForeground'),
  doubtful: new vscode.ThemeColor('editorWarning.foreground'),
};

export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly reads = new Coalesced(() => this.read(), SETTLE_MS);
  private readonly subscriptions: { dispose(): unknown }[];
  private rows: Row[] = [];

  constructor(
    private readonly id: string,
    private readonly workspace: Workspace,
    private readonly rowsOf: (project: Project) => Promise<Row[]>,
    /** Projects with the same key have the same rows. */
    private readonly keyOf: (project: Project) => string,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
    const readSoon = this.reads.soon.bind(this.reads);
    this.subscriptions = [
      this.view,
      this.changes,
      workspace.onDidChange(readSoon),
      this.view.onDidChangeVisibility(readSoon),
    ];
  }

  getChildren(row?: Row): Row[] {
    if (row === undefined) return this.rows;
    // The editor refuses a tree in which two rows have one id.
    const keys = new Set<string>();
    return (row.children ?? []).map((child, index) => {
      const isRepeat = keys.has(child.key);
      keys.add(child.key);
      return { ...child, key: `${row.key}/${child.key}${isRepeat ? `/${index}` : ''}` };
    });
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { Expanded, None } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(label(row.label), row.children?.length ? Expanded : None);
    item.id = row.key;
    item.description = label(row.description ?? '');
    item.tooltip = inert(lines(row.tooltip ?? row.label));
    item.contextValue = (['finding', 'promise', 'next'] as const).filter((it) => row[it]).join(' ');
    if (row.icon) item.iconPath = new vscode.ThemeIcon(row.icon.name, COLORS[row.icon.tone]);
    const file = row.place && fileIn(row.place.folder, row.place.path);
    if (row.place && file !== undefined) {
      const line = Math.max(row.place.line - 1, 0);
      const selection = new vscode.Range(line, 0, line, 0);
      item.command = { title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.file(file), { selection }] };
    }
    return item;
  }

  dispose(): void {
    this.reads.cancel();
    for (const it of this.subscriptions) it.dispose();
  }

  private async read(): Promise<void> {
    if (!this.view.visible) return;
    const groups: Row[] = [];
    for (const [key, project] of new Map(this.workspace.projects.map((it) => [this.keyOf(it), it]))) {
      const children = await this.rowsOf(project).catch((error: unknown): Row[] => [
        { key: 'problem', label: messageOf(error), icon: { name: 'warning', tone: 'doubtful' } },
      ]);
      groups.push({ key, label: basename(project.checkout.root), icon: { name: 'repo', tone: 'plain' }, children });
    }
    const rows = groups.length > 1 ? groups.filter((it) => it.children?.length) : (groups[0]?.children ?? []);
    if (JSON.stringify(rows) !== JSON.stringify(this.rows)) {
      this.rows = rows;
      this.changes.fire(undefined);
    }
    // Until then, an empty view must not say that nothing waits.
    void vscode.commands.executeCommand('setContext', `${this.id}.isRead`, groups.length > 0);
  }
}
