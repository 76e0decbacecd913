// Puts `@vow` into the chat.

import * as vscode from 'vscode';
import { answerChat, type ChatSources } from '../views/chat';
import { signalOf } from './messages';
import type { Notifications } from './notifications';
import { inboxOf } from './side-bar';
import type { Workspace } from './workspace';

export function chatParticipant(workspace: Workspace, notifications: Notifications): vscode.Disposable {
  // Some editors that are built on VS Code have no such API.
  const chat = vscode.chat as Partial<typeof vscode.chat> | undefined;
  const participant = chat?.createChatParticipant?.('gitVow.chat', (request, _, stream, token) => {
    const sources: ChatSources = {
      state: async () => {
        const project = workspace.requireProject();
        await project.refresh();
        return project.state ?? { findings: [] };
      },
      check: async (message) => {
        const project = workspace.requireProject();
        const verify = () => project.client.verify(message === undefined ? {} : { message }, signalOf(token));
        return (await notifications.without(project, verify)).verdict;
      },
      inbox: () => inboxOf(workspace.requireProject(), workspace),
      promises: () => workspace.requireProject().client.promises(),
    };
    return answerChat(request, sources, stream);
  });
  if (participant === undefined) return vscode.Disposable.from();
  participant.iconPath = new vscode.ThemeIcon('shield');
  return vscode.Disposable.from(participant);
}
