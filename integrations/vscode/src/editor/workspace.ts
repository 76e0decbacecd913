// The window's checkouts, and whether the program may run in them. Every process starts here.

import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { findCheckout } from '../checkout/find';
import { Project } from '../checkout/project';
import { Client } from '../program/client';
import { locate, type Programs } from '../program/locate';
import { type Run, run } from '../program/process';
import { lines, oneLine } from '../views/text';

export type Access = Programs | { missing: string } | 'untrusted';

const UNTRUSTED = 'Trust this workspace first.';

export class Workspace implements vscode.Disposable {
  access: Access = 'untrusted';
  private readonly byRoot = new Map<string, Project>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly subscriptions: { dispose(): unknown }[];
  private lastActive: Project | undefined;
  /** A checkout was read, came or went, or the access changed. */
  readonly onDidChange = this.changes.event;

  constructor(private readonly log: vscode.LogOutputChannel) {
    const survey = this.survey.bind(this);
    this.subscriptions = [
      this.changes,
      vscode.workspace.onDidGrantWorkspaceTrust(survey),
      vscode.workspace.onDidChangeWorkspaceFolders(survey),
      vscode.workspace.onDidChangeConfiguration((it) => {
        if (it.affectsConfiguration('gitVow')) survey();
      }),
      // Files may have been edited elsewhere, and the program installed.
      vscode.window.onDidChangeWindowState(onFocus(survey)),
      vscode.workspace.onDidSaveTextDocument((it) => this.of(it.uri)?.refreshSoon()),
    ];
  }

  readonly run: Run = async (invocation) => {
    if (!vscode.workspace.isTrusted) throw new Error(UNTRUSTED);
    const ending = await run(invocation);
    const command = [basename(invocation.file), ...invocation.args].join(' ');
    this.log.info(oneLine(`${command} in ${invocation.cwd}: exit ${ending.code ?? 'by a signal'}`));
    if (ending.stderr !== '') this.log.info(lines(ending.stderr.trimEnd()));
    return ending;
  };

  /** Looks again for the program and the checkouts, and reads them. */
  survey(): void {
    const access = currentAccess();
    const hasChanged = JSON.stringify(access) !== JSON.stringify(this.access);
    this.access = access;
    const folders = (vscode.workspace.workspaceFolders ?? []).filter((it) => it.uri.scheme === 'file');
    const roots = folders.map((it) => findCheckout(it.uri.fsPath)?.root);
    for (const [root, project] of this.byRoot) {
      const isOpen = roots.includes(root) || vscode.workspace.getWorkspaceFolder(vscode.Uri.file(root)) !== undefined;
      if (!hasChanged && isOpen && findCheckout(root)?.root === root) {
        project.refreshSoon();
      } else {
        project.dispose();
        this.byRoot.delete(root);
      }
    }
    for (const folder of folders) this.at(folder.uri.fsPath);
    this.changes.fire();
  }

  get projects(): Project[] {
    return [...this.byRoot.values()];
  }

  /** That of the active file, or else of the last one that was. */
  get current(): Project | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    this.lastActive = (uri && this.of(uri)) ?? this.projects.find((it) => it === this.lastActive) ?? this.projects[0];
    return this.lastActive;
  }

  /** Trust covers the workspace's folders, so a file outside them has no project. */
  of(uri: vscode.Uri): Project | undefined {
    const isInside = uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri) !== undefined;
    return isInside ? this.at(dirname(uri.fsPath)) : undefined;
  }

  requirePrograms(): Programs {
    if (this.access === 'untrusted') throw new Error(UNTRUSTED);
    if ('missing' in this.access) throw new Error(this.access.missing);
    return this.access;
  }

  requireProject(): Project {
    this.requirePrograms();
    const project = this.current;
    if (project === undefined) throw new Error('No git repository is open.');
    return project;
  }

  dispose(): void {
    for (const it of [...this.subscriptions, ...this.projects]) it.dispose();
  }

  private at(folder: string): Project | undefined {
    if (this.access === 'untrusted' || 'missing' in this.access) return undefined;
    const checkout = findCheckout(folder);
    if (checkout === undefined) return undefined;
    let project = this.byRoot.get(checkout.root);
    if (project === undefined) {
      project = new Project(checkout, new Client(this.access, checkout.root, this.run), () => {
        this.changes.fire();
      });
      this.byRoot.set(checkout.root, project);
    }
    return project;
  }
}

function currentAccess(): Access {
  if (!vscode.workspace.isTrusted) return 'untrusted';
  // Only the user's own value, whatever scope the manifest declares.
  const setting = vscode.workspace.getConfiguration('gitVow').inspect('path')?.globalValue;
  return locate(typeof setting === 'string' ? setting.trim() : '', process.env.PATH ?? '', homedir());
}

/** The window's state also changes whenever the person pauses, which is no reason to read. */
function onFocus(act: () => void): (state: vscode.WindowState) => void {
  let hadFocus = vscode.window.state.focused;
  return ({ focused }) => {
    if (focused && !hadFocus) act();
    hadFocus = focused;
  };
}
