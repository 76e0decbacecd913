import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const messages = ['showErrorMessage', 'showWarningMessage', 'showInformationMessage', 'showInputBox', 'withProgress'];

export default defineConfig(
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-floating-promises': [
        'error',
        { allowForKnownSafeCalls: [{ from: 'package', package: 'node:test', name: 'test' }] },
      ],
    },
  },
  {
    files: ['src/{program,checkout,views}/**'],
    rules: { 'no-restricted-imports': ['error', { name: 'vscode', message: 'Only src/editor uses the editor.' }] },
  },
  {
    files: ['src/**'],
    ignores: ['src/editor/messages.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...messages.map((property) => ({ property, message: 'Use messages.ts, which keeps text from being a link.' })),
        { property: 'sendText', message: 'Use terminal.ts, which types nothing into a shell.' },
      ],
    },
  },
);
