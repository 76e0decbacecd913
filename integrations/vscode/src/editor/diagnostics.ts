// Open findings on their lines, with the actions that answer them.

import * as vscode from 'vscode';
import { fileIn } from '../checkout/find';
import type { Finding } from '../program/shapes';
import { describe, diagnosticMessage, lineOf, reproduction } from '../views/findings';
import type { FindingRef } from '../views/row';
import { label, words } from '../views/text';
import type { Workspace } from './workspace';

const SOURCE = 'git-vow';

interface Placed {
  finding: Finding;
  root: string;
}

export function diagnostics(workspace: Workspace): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection(SOURCE);
  const redrawn = new vscode.EventEmitter<void>();
  let byFile = new Map<string, Placed[]>();
  const placedIn = (document: vscode.TextDocument) => byFile.get(document.uri.fsPath) ?? [];

  const draw = () => {
    byFile = findingsByFile(workspace);
    collection.clear();
    for (const [file, placed] of byFile) {
      const document = vscode.workspace.textDocuments.find((it) => it.uri.scheme === 'file' && it.uri.fsPath === file);
      const shown = placed.map((it) => diagnosticOf(it.finding, document));
      collection.set(vscode.Uri.file(file), shown);
    }
    redrawn.fire();
  };

  const provideCodeActions = (document: vscode.TextDocument, _: vscode.Range, context: vscode.CodeActionContext) =>
    context.diagnostics.flatMap((diagnostic) => {
      const placed = placedIn(document).find((it) => diagnostic.source === SOURCE && diagnostic.code === it.finding.id);
      return (placed ? actionsOf(placed) : []).map((command) => {
        const title = label(`${command.title} finding ${placed?.finding.id ?? ''}`);
        const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
        return Object.assign(action, { command, diagnostics: [diagnostic] });
      });
    });

  const provideCodeLenses = (document: vscode.TextDocument) =>
    placedIn(document).flatMap((placed) => {
      const title = `$(error)\u00a0${label(words(placed.finding.kind))}`;
      const commands = [{ title, command: 'gitVow.showReport', arguments: [placed.root] }, ...actionsOf(placed)];
      return commands.map((command) => new vscode.CodeLens(rangeOf(placed.finding, document), command));
    });

  const files = { scheme: 'file' };
  return vscode.Disposable.from(
    collection,
    redrawn,
    workspace.onDidChange(draw),
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (placedIn(document).length > 0) draw();
    }),
    vscode.languages.registerCodeActionsProvider(files, { provideCodeActions }),
    vscode.languages.registerCodeLensProvider(files, { provideCodeLenses, onDidChangeCodeLenses: redrawn.event }),
  );
}

function findingsByFile(workspace: Workspace): Map<string, Placed[]> {
  const byFile = new Map<string, Placed[]>();
  for (const { state, checkout } of workspace.projects) {
    for (const finding of state?.findings ?? []) {
      const file = finding.path === null ? undefined : fileIn(checkout.root, finding.path);
      if (file !== undefined) byFile.set(file, [...(byFile.get(file) ?? []), { finding, root: checkout.root }]);
    }
  }
  return byFile;
}

function diagnosticOf(finding: Finding, document: vscode.TextDocument | undefined): vscode.Diagnostic {
  const { Error, Warning } = vscode.DiagnosticSeverity;
  const severity = finding.unchecked ? Warning : Error;
  const diagnostic = new vscode.Diagnostic(rangeOf(finding, document), diagnosticMessage(finding), severity);
  return Object.assign(diagnostic, { source: SOURCE, code: finding.id });
}

function rangeOf(finding: Finding, document: vscode.TextDocument | undefined): vscode.Range {
  if (document === undefined) return new vscode.Range(lineOf(finding), 0, lineOf(finding), 0);
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(
    Math.min(lineOf(finding), document.lineCount - 1),
  );
  return range.with(range.start.with({ character: firstNonWhitespaceCharacterIndex }));
}

function actionsOf({ finding, root }: Placed): vscode.Command[] {
  const ref: FindingRef = { id: finding.id, why: describe(finding), folder: root };
  const titles = ['Accept', 'Decline', ...(reproduction(finding) ? ['Reproduce'] : [])];
  return titles.map((title) => ({ title, command: `gitVow.${title.toLowerCase()}`, arguments: [{ finding: ref }] }));
}
