// Every notification and dialog, so that none can hold a link that a repository wrote.

import * as vscode from 'vscode';
import type { Tone } from '../views/summary';
import { inert, label } from '../views/text';

/** Each button has what it does. */
export function notify(tone: Tone, text: string, buttons: Record<string, () => unknown> = {}): void {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const show = { bad: showErrorMessage, doubtful: showWarningMessage }[tone as string] ?? showInformationMessage;
  void show(`git-vow: ${label(text, 400)}`, ...Object.keys(buttons)).then((choice) => choice && buttons[choice]?.());
}

export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  const options = { modal: true, detail: inert(detail) };
  return (await vscode.window.showWarningMessage(label(question), options, button)) === button;
}

/** Undefined if the person cancels. */
export async function ask(title: string, prompt: string, placeHolder: string): Promise<string | undefined> {
  return vscode.window.showInputBox({ title: label(title), prompt: label(prompt), placeHolder, ignoreFocusOut: true });
}

export async function withProgress<T>(title: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: `git-vow: ${label(title)}` };
  return vscode.window.withProgress({ ...options, cancellable: true }, (_, token) => work(signalOf(token)));
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => {
    controller.abort();
  });
  return controller.signal;
}
