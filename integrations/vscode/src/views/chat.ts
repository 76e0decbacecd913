// What `@vow` answers. No model is asked.

import type { State } from '../checkout/project';
import { messageOf } from '../program/process';
import type { Inbox, ListedPromise, Verdict } from '../program/shapes';
import { inboxRows } from './inbox';
import { promiseRows } from './promises';
import type { Row } from './row';
import { summarise } from './summary';
import { markdown } from './text';

export interface ChatSources {
  state(): Promise<State>;
  /** Without a message, of the agent's last turn. */
  check(message: string | undefined): Promise<Verdict>;
  inbox(): Promise<Inbox>;
  promises(): Promise<ListedPromise[]>;
}

export interface ChatReply {
  markdown(text: string): void;
  progress(text: string): void;
  button(command: { title: string; command: string }): void;
}

const MAX_LINES = 40;

export async function answerChat(
  request: { command: string | undefined; prompt: string },
  sources: ChatSources,
  reply: ChatReply,
): Promise<void> {
  const message = request.prompt.trim() || undefined;
  try {
    switch (request.command ?? (message === undefined ? 'verdict' : 'check')) {
      case 'inbox':
        reply.markdown(list(outline(inboxRows(await sources.inbox()))) || 'Nothing waits for you.');
        break;
      case 'promises':
        reply.markdown(list(outline(promiseRows(await sources.promises(), ''))) || 'There are no promises yet.');
        break;
      case 'check': {
        reply.progress('Replaying the tests in the sandbox');
        const verdict = await sources.check(message);
        tell({ ...(await sources.state()), verdict }, reply);
        break;
      }
      default:
        tell(await sources.state(), reply);
    }
  } catch (error) {
    reply.markdown(`git-vow could not answer: ${markdown(messageOf(error))}`);
  }
}

function tell(state: State, reply: ChatReply): void {
  const { title, reasons } = summarise(state);
  reply.markdown(`**${title}**\n\n${list(reasons.map((it) => `- ${markdown(it)}`))}`);
  if (state.verdict) reply.button({ title: 'Show the report', command: 'gitVow.showReport' });
  if (state.findings.length > 0) reply.button({ title: 'Open the inbox', command: 'gitVow.inbox.focus' });
}

function outline(rows: Row[], indent = ''): string[] {
  return rows.flatMap(({ label, description, children = [] }) => [
    `${indent}- ${markdown(description ? `${label} (${description})` : label)}`,
    ...outline(children, `${indent}  `),
  ]);
}

function list(lines: string[]): string {
  const more = lines.length > MAX_LINES ? [`- and ${lines.length - MAX_LINES} more`] : [];
  return [...lines.slice(0, MAX_LINES), ...more].join('\n');
}
