import assert from 'node:assert/strict';
import { test } from 'node:test';
import { label, markdown, oneLine, terminal, visible } from '../../src/views/text';
import { MARKUP } from './samples';

test('a label holds no link and no icon, and reads the same', () => {
  assert.doesNotMatch(label(MARKUP), /\]\(|\$\(/);
  assert.equal(label(MARKUP).replaceAll('\u200b', ''), MARKUP);
});

test('in Markdown every mark is escaped, and no line starts anew', () => {
  const escaped = markdown(`${MARKUP}\n# \\[a]`);
  assert.match(escaped.replace(/\\./g, ''), /^[a-z ]+$/);
  assert.equal(escaped.replace(/\\(.)/g, '$1'), `${MARKUP} # \\[a]`);
});

test('what would hide or reorder a command is spelled out', () => {
  assert.equal(visible('a\nb\r\u202ec\x1b'), 'a‹U+000A›b‹U+000D›‹U+202E›c‹U+001B›');
});

test('a terminal gets lines, and no sequence even if one comes in pieces', () => {
  assert.equal(terminal('\x1b[31mred\x1b[0m\r\nnext\n'), 'red\r\nnext\r\n');
  assert.equal(['\x1b', ']52;c;eA==\x07\x9b2J'].map(terminal).join(''), '‹U+001B›]52;c;eA==‹U+0007›‹U+009B›2J');
});

test('a long line is cut between characters', () => {
  assert.equal(oneLine('😀😀😀😀', 3), '😀😀…');
});
