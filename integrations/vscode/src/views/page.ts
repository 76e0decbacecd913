// Fits the program's HTML report into a panel. The program escapes it, and sets its security policy.

/** The page's colours become the theme's, and the editor's own styles for a webview are undone. */
const STYLE = `<style>
:root {
  --page: var(--vscode-editor-background); --card: var(--vscode-editorWidget-background);
  --well: var(--vscode-editor-background); --rule: color-mix(in srgb, var(--ink) 18%, transparent);
  --ink: var(--vscode-editor-foreground); --soft: var(--vscode-descriptionForeground);
  --link: var(--vscode-textLink-foreground); --mono: var(--vscode-editor-font-family);
  --good: var(--vscode-charts-green); --bad: var(--vscode-errorForeground);
  --doubtful: var(--vscode-editorWarning-foreground);
  --good-wash: color-mix(in srgb, var(--good) 13%, transparent);
  --bad-wash: color-mix(in srgb, var(--bad) 13%, transparent);
  --doubtful-wash: color-mix(in srgb, var(--doubtful) 13%, transparent);
}
body { padding: 1rem; font: 13px/1.5 var(--vscode-font-family); }
h1 { font-size: 1.4rem; }
h1 + .reason, a, .detail { font-size: inherit; }
h2 { margin-top: 1.25rem; }
code, pre, table { font-size: 12px; }
code { padding: 0; background: none; color: inherit; }
</style>`;

export function themed(page: string): string {
  return page.replace('</head>', `${STYLE}</head>`);
}
