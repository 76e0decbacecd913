import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answerChat, type ChatSources } from '../../src/views/chat';
import { finding, item, MARKUP, promise, verdict } from './samples';

async function chat(command: string | undefined, prompt: string, more: Partial<ChatSources> = {}) {
  const seen = { text: '', buttons: [] as string[], checked: [] as (string | undefined)[] };
  const sources: ChatSources = {
    state: () => Promise.resolve({ verdict: verdict(), findings: [] }),
    check: (message) => {
      seen.checked.push(message);
      const claims = [{ text: message ?? '', verdict: 'contradicted', why: 'one fails' } as const];
      return Promise.resolve(verdict({ status: 'review_required', claims }));
    },
    inbox: () => Promise.resolve({ items: [], sessions: [] }),
    promises: () => Promise.resolve([promise('a', null), promise('b', 'a')]),
    ...more,
  };
  await answerChat({ command, prompt }, sources, {
    markdown: (text) => (seen.text += text),
    progress: () => undefined,
    button: (it) => seen.buttons.push(it.command),
  });
  return seen;
}

test('with no words it tells the verdict, and runs nothing', async () => {
  const expected = { text: '**No contradiction found**\n\n', buttons: ['gitVow.showReport'], checked: [] };
  assert.deepEqual(await chat(undefined, ' '), expected);
});

test('pasted words are checked, and /check alone checks the last turn', async () => {
  const { text, checked } = await chat(undefined, 'All tests pass');
  assert.deepEqual(checked, ['All tests pass']);
  assert.equal(text, '**Review required**\n\n- “All tests pass” is contradicted\\: one fails');
  assert.deepEqual((await chat('check', '')).checked, [undefined]);
});

test('it lists the inbox and the promises, and says what it leaves out', async () => {
  assert.equal((await chat('inbox', '')).text, 'Nothing waits for you.');
  assert.equal((await chat('promises', '')).text, '- Promise a \\(holds\\)\n  - Promise b \\(holds\\)');
  const inbox = () => Promise.resolve({ items: Array.from({ length: 50 }, () => item()), sessions: [] });
  assert.match((await chat('inbox', '', { inbox })).text, /^- Open findings.*\n- and 11 more$/s);
});

test('no answer holds markup from a finding, a promise or an error', async () => {
  const answers = [
    await chat(undefined, MARKUP),
    await chat('verdict', '', { state: () => Promise.resolve({ findings: [finding({ why: MARKUP })] }) }),
    await chat('inbox', '', { inbox: () => Promise.resolve({ items: [item({ why: MARKUP })], sessions: [] }) }),
    await chat('promises', '', { promises: () => Promise.resolve([{ ...promise('a', null), title: MARKUP }]) }),
    await chat('verdict', '', { state: () => Promise.reject(new Error(MARKUP)) }),
  ];
  for (const { text } of answers) {
    assert.match(text, /evil/);
    assert.doesNotMatch(text.replace(/\\./g, ''), /[[\]<>$]|www\./);
  }
});
