// An extension that stands in for a model, since the chat calls no participant until it has one.

import * as vscode from 'vscode';

/** The tested editor has this, and the oldest that we support does not. */
interface Models {
  registerLanguageModelChatProvider(vendor: string, provider: object): void;
}

export function activate(): void {
  const model = { id: 'none', name: 'None', family: 'none', version: '1', maxInputTokens: 99, maxOutputTokens: 99 };
  const offer = { isDefault: true, isUserSelectable: true, capabilities: { toolCalling: true } };
  // The editor takes its default model from this vendor alone.
  (vscode.lm as unknown as Models).registerLanguageModelChatProvider('copilot', {
    provideLanguageModelChatInformation: () => [{ ...model, ...offer }],
    provideLanguageModelChatResponse: () => Promise.reject(new Error('a model was asked')),
    provideTokenCount: () => Promise.resolve(1),
  });
  vscode.chat.createChatParticipant('stand-in', () => undefined);
}
