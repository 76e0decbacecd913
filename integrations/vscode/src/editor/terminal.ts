// Shows a process's output in a terminal. Nothing is typed into a shell, and no task is made, since
// the editor would expand a `${command:…}` in a task's words.

import * as vscode from 'vscode';
import { type Invocation, isCancellation, messageOf, type Run } from '../program/process';
import { terminal } from '../views/text';

const CTRL_C = '\x03';

export function runInTerminal(name: string, heading: string, invocation: Invocation, run: Run): void {
  const output = new vscode.EventEmitter<string>();
  const stopping = new AbortController();
  const stop = stopping.abort.bind(stopping, undefined);
  const write = (text: string) => {
    output.fire(terminal(text));
  };
  const open = async () => {
    write(`$ ${heading}\n`);
    try {
      const { code } = await run({ ...invocation, signal: stopping.signal, onOutput: write });
      write(code === null ? '\nIt was killed.\n' : `\nIt exited with ${code}.\n`);
    } catch (error) {
      write(isCancellation(error) ? '\nIt was stopped.\n' : `\n${messageOf(error)}\n`);
    }
  };
  const pty: vscode.Pseudoterminal = {
    onDidWrite: output.event,
    open: () => void open(),
    close: stop,
    handleInput: (keys) => {
      if (keys.includes(CTRL_C)) stop();
    },
  };
  vscode.window.createTerminal({ name, pty, iconPath: new vscode.ThemeIcon('shield') }).show();
}
