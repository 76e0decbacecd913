// Marks an agent's lines, and the lines that no test notices.

import { relative } from 'node:path';
import * as vscode from 'vscode';
import { Coalesced } from '../checkout/coalesce';
import { isInUse } from '../checkout/find';
import { agentMarks, type Mark, unnoticedMarks } from '../views/marks';
import { markdown, oneLine } from '../views/text';
import type { Workspace } from './workspace';

const SETTLE_MS = 100;
const NOTE_LENGTH = 80;

interface Marks {
  agent: Mark[];
  unnoticed: Mark[];
}

export class Gutter implements vscode.Disposable {
  private readonly styles: Record<keyof Marks, ReturnType<typeof styleOf>>;
  private readonly note = vscode.window.createTextEditorDecorationType({
    after: { margin: '0 0 0 2em', fontStyle: 'italic', color: new vscode.ThemeColor('editorCodeLens.foreground') },
  });
  private readonly shown = new WeakMap<vscode.TextEditor, Marks>();
  private readonly draws = new Coalesced(() => this.drawAll(), SETTLE_MS);
  private readonly subscriptions: { dispose(): unknown }[];

  constructor(
    private readonly workspace: Workspace,
    media: vscode.Uri,
  ) {
    this.styles = { agent: styleOf('agent', media), unnoticed: styleOf('unnoticed', media) };
    const drawSoon = this.draws.soon.bind(this.draws);
    this.subscriptions = [
      this.note,
      ...Object.values(this.styles).flatMap(({ icon, bar }) => [icon, bar]),
      workspace.onDidChange(drawSoon),
      vscode.window.onDidChangeVisibleTextEditors(drawSoon),
      vscode.window.onDidChangeTextEditorSelection((it) => {
        this.drawNotes(it.textEditor);
      }),
    ];
  }

  dispose(): void {
    this.draws.cancel();
    for (const it of this.subscriptions) it.dispose();
  }

  private async drawAll(): Promise<void> {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const { version } = document;
      // The program reads the saved file. Until the next save, the editor moves the marks along.
      if (document.isDirty) continue;
      const marks = await this.marksOf(document.uri);
      if (document.version === version) this.draw(editor, marks);
    }
  }

  private async marksOf(uri: vscode.Uri): Promise<Marks> {
    const project = this.workspace.of(uri);
    if (project === undefined || !isInUse(project.checkout)) return { agent: [], unnoticed: [] };
    const settings = vscode.workspace.getConfiguration('gitVow.gutter');
    const path = relative(project.checkout.root, uri.fsPath);
    // A file that cannot be blamed has no marks, and the output channel says why.
    const agent = settings.get('agentLines')
      ? await project.client
          .blame(path)
          .then(agentMarks)
          .catch(() => [])
      : [];
    return { agent, unnoticed: settings.get('unnoticedLines') ? unnoticedMarks(project.state?.verdict, path) : [] };
  }

  private draw(editor: vscode.TextEditor, marks: Marks): void {
    this.shown.set(editor, marks);
    for (const kind of ['agent', 'unnoticed'] as const) {
      // A line has room for one icon.
      const isCovered = (mark: Mark) => kind === 'agent' && marks.unnoticed.some((it) => it.first === mark.first);
      const icons = marks[kind].filter((it) => !isCovered(it)).map((it) => new vscode.Range(it.first, 0, it.first, 0));
      const bars = marks[kind].map(({ first, last, note }) => ({
        range: editor.document.validateRange(new vscode.Range(first, 0, last, Number.MAX_SAFE_INTEGER)),
        hoverMessage: new vscode.MarkdownString(markdown(note)),
      }));
      editor.setDecorations(this.styles[kind].icon, icons);
      editor.setDecorations(this.styles[kind].bar, bars);
    }
    this.drawNotes(editor);
  }

  /** A survivor always has its words beside it, and an agent's line has them under the cursor. */
  private drawNotes(editor: vscode.TextEditor): void {
    const marks = this.shown.get(editor);
    if (marks === undefined) return;
    const { document, selection } = editor;
    const cursor = selection.active.line;
    const notes = new Map<number, string>();
    if (!document.isDirty) {
      for (const it of marks.agent) if (it.first <= cursor && cursor <= it.last) notes.set(cursor, it.note);
      for (const it of marks.unnoticed) notes.set(it.first, it.note);
    }
    const decorations = [...notes].map(([line, note]) => {
      const end = document.validatePosition(new vscode.Position(line, Number.MAX_SAFE_INTEGER));
      const after = { contentText: oneLine(note, NOTE_LENGTH) };
      return { range: new vscode.Range(end, end), renderOptions: { after } };
    });
    editor.setDecorations(this.note, decorations);
  }
}

/** Only a stretch's first line gets the icon, since an icon takes the place of a breakpoint. */
function styleOf(kind: keyof Marks, media: vscode.Uri) {
  const color = new vscode.ThemeColor(`gitVow.${kind}Lines`);
  const edge = { borderColor: color, borderStyle: 'solid', borderWidth: '0 0 0 2px' };
  return {
    icon: vscode.window.createTextEditorDecorationType({
      gutterIconPath: vscode.Uri.joinPath(media, `${kind}.svg`),
      gutterIconSize: '75%',
    }),
    bar: vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      ...(kind === 'agent' ? edge : { backgroundColor: color }),
    }),
  };
}
