// Accepting, declining and reproducing a finding.

import { dirname } from 'node:path';
import { Client, type Answer } from '../program/client';
import { reproduction } from '../views/findings';
import type { FindingRef } from '../views/row';
import { visible } from '../views/text';
import { ask, confirm, notify } from './messages';
import { runInTerminal } from './terminal';
import type { Workspace } from './workspace';

/** An agent in the editor can run our commands, so an answer always takes a key from the person. */
export async function answer(workspace: Workspace, finding: FindingRef, verb: Answer): Promise<void> {
  const client = clientFor(workspace, finding);
  const title = `${verb === 'accept' ? 'Accept' : 'Decline'} finding ${finding.id}`;
  const reason = await ask(title, finding.why, 'A reason for the record, or none');
  if (reason === undefined) return;
  const decisions = await client.decide(finding.id, verb, reason.trim(), finding.branch);
  if (decisions.some((it) => it.via === 'relayed')) {
    notify(
      'doubtful',
      "An agent started this editor, so the answer counts as the agent's report. Confirm it elsewhere.",
    );
  }
  await Promise.all(workspace.projects.map((it) => it.refresh()));
}

export async function reproduce(workspace: Workspace, ref: FindingRef): Promise<void> {
  if (ref.branch !== undefined) throw new Error(`Check out ${ref.branch} to reproduce its finding.`);
  const client = clientFor(workspace, ref);
  const finding = (await client.findings()).find((it) => it.id === ref.id);
  if (finding === undefined) throw new Error(`Finding ${ref.id} is not open in this work tree.`);
  const way = reproduction(finding);
  const [name, cwd] = [`Reproduce ${finding.id}`, ref.folder];
  if (way === undefined) {
    notify('plain', 'The diff shows this finding, so there is nothing to run.');
  } else if (way === 'replay') {
    const args = ['verify', '--fresh'];
    runInTerminal(name, `git vow ${args.join(' ')}`, { file: client.programs.vow, args, cwd }, workspace.run);
  } else {
    // It comes from a record, which anyone who can push may have written.
    if (!(await confirm('Run this command, outside the sandbox?', visible(way.command), 'Run'))) return;
    // A promise's command is `git promise`, which need not be on the editor's PATH.
    const args = ['-c', `PATH=$PATH:$1; ${way.command}`, 'sh', dirname(client.programs.promise)];
    runInTerminal(name, way.command, { file: '/bin/sh', args, cwd }, workspace.run);
  }
}

function clientFor(workspace: Workspace, { folder }: FindingRef): Client {
  return new Client(workspace.requirePrograms(), folder, workspace.run);
}
