// What each command of the manifest does.

import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Project } from '../checkout/project';
import type { Check } from '../program/client';
import { isCancellation, messageOf } from '../program/process';
import type { Row } from '../views/row';
import { counted, visible } from '../views/text';
import { answer, reproduce } from './answers';
import { notify, withProgress } from './messages';
import type { Notifications } from './notifications';
import type { ReportPanel } from './report-panel';
import { runInTerminal } from './terminal';
import type { Workspace } from './workspace';

interface Parts {
  workspace: Workspace;
  notifications: Notifications;
  panel: ReportPanel;
  log: vscode.OutputChannel;
  extensionId: string;
}

export function commands({ workspace, notifications, panel, log, extensionId }: Parts): vscode.Disposable {
  const projectAt = (root: unknown): Project =>
    workspace.projects.find((it) => it.checkout.root === root) ?? workspace.requireProject();

  const check = async (what: Check) => {
    const project = workspace.requireProject();
    if (what.message?.trim() === '') throw new Error('There is no text to check. Select or copy what the agent said.');
    const verify = () => withProgress('Replaying the tests', (signal) => project.client.verify(what, signal));
    panel.show(project, (await notifications.without(project, verify)).page);
  };

  const showReport = async (root: unknown) => {
    const project = projectAt(root);
    const page = await project.client.page();
    if (page !== undefined) panel.show(project, page);
    else notify('plain', 'There is no verdict yet.', { 'Check now': () => execute('gitVow.check') });
  };

  const verifyPromises = async (promise: Row['promise']) => {
    const project = projectAt(promise?.folder);
    const { verdict, failed } = await withProgress('Verifying promises', (signal) =>
      project.client.verifyPromises(promise?.id, signal),
    );
    const [first] = failed;
    if (first) notify('bad', `${counted(failed.length, 'promise')} failed: “${first.title}”: ${first.detail}`);
    else if (verdict === 'skipped') notify('doubtful', 'No promise was checked.');
    await project.refresh();
  };

  const showInTerminal = (command: string, cwd: string) => {
    const invocation = { file: workspace.requirePrograms().vow, args: [command], cwd };
    runInTerminal(`git vow ${command}`, `git vow ${command}`, invocation, workspace.run);
  };

  const handlers: Record<string, (row?: Partial<Row>) => unknown> = {
    showReport,
    check: () => check({}),
    probe: () => check({ probe: true }),
    checkSelection: () => check({ message: selectedText() }),
    checkClipboard: async () => check({ message: await vscode.env.clipboard.readText() }),
    accept: (row) => row?.finding && answer(workspace, row.finding, 'accept'),
    decline: (row) => row?.finding && answer(workspace, row.finding, 'decline'),
    reproduce: (row) => row?.finding && reproduce(workspace, row.finding),
    copyCommand: (row) => row?.next && vscode.env.clipboard.writeText(visible(row.next)),
    verifyPromise: (row) => row?.promise && verifyPromises(row.promise),
    verifyPromises: () => verifyPromises(undefined),
    demo: () => {
      showInTerminal('demo', homedir());
    },
    status: () => {
      showInTerminal('status', workspace.requireProject().checkout.root);
    },
    refresh: workspace.survey.bind(workspace),
    showOutput: () => {
      log.show();
    },
    howToInstall: () => execute('extension.open', extensionId),
  };

  const register = ([name, handler]: [string, (row?: Partial<Row>) => unknown]) =>
    vscode.commands.registerCommand(`gitVow.${name}`, async (row?: Partial<Row>) => {
      try {
        await handler(row);
      } catch (error) {
        if (!isCancellation(error)) notify('bad', messageOf(error));
      }
    });
  return vscode.Disposable.from(...Object.entries(handlers).map(register));
}

function execute(command: string, ...args: unknown[]): Thenable<unknown> {
  return vscode.commands.executeCommand(command, ...args);
}

function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.selections.map((it) => editor.document.getText(it)).join('\n') ?? '';
}
