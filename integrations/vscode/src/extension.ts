import * as vscode from 'vscode';
import { chatParticipant } from './editor/chat-participant';
import { commands } from './editor/commands';
import { diagnostics } from './editor/diagnostics';
import { Gutter } from './editor/gutter';
import { Notifications } from './editor/notifications';
import { ReportPanel } from './editor/report-panel';
import { sideBar } from './editor/side-bar';
import { statusItem } from './editor/status-item';
import { Workspace } from './editor/workspace';

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('git-vow', { log: true });
  const workspace = new Workspace(log);
  const notifications = new Notifications(workspace);
  const panel = new ReportPanel(workspace);
  context.subscriptions.push(
    workspace,
    notifications,
    panel,
    statusItem(workspace),
    diagnostics(workspace),
    new Gutter(workspace, vscode.Uri.joinPath(context.extensionUri, 'media')),
    sideBar(workspace),
    commands({ workspace, notifications, panel, log, extensionId: context.extension.id }),
    chatParticipant(workspace, notifications),
    log,
  );
  workspace.survey();
}
