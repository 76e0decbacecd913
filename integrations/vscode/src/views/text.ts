// Text from a repository or an agent, made safe for each place that would read it as more than text.

/** Controls, line separators, and what hides or reorders text. */
const UNSEEN = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Spells out each character that would not be seen, as the program's reports do. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (it) => `‹U+${it.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`);
}

export function lines(text: string): string {
  const shown = text.split(/\r?\n/).map((line) => visible(line.replaceAll('\t', '    ')));
  return shown.join('\n');
}

export function oneLine(text: string, limit = 300): string {
  const characters = Array.from(visible(text.replace(/\s+/g, ' ').trim()));
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('');
}

/** For notifications, dialogs and labels, where `[a](command:b)` is a link and `$(a)` an icon. */
export function inert(text: string): string {
  return text.replace(/([\]$])\(/g, '$1\u200b(');
}

export function label(text: string, limit?: number): string {
  return inert(oneLine(text, limit));
}

/** One line of Markdown that reads as this text, with no markup, link or image. */
export function markdown(text: string): string {
  return oneLine(text, 1000).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** A piece of a program's output. Its colours are dropped, and no other sequence gets through. */
export function terminal(text: string): string {
  // eslint-disable-next-line no-control-regex
  return lines(text.replace(/\x1b\[[\d;]*m|\r/g, '')).replaceAll('\n', '\r\n');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `lost_test` is "lost test". */
export function words(key: string): string {
  return key.replaceAll('_', ' ');
}
