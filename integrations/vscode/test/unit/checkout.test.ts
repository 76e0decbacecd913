import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { Coalesced } from '../../src/checkout/coalesce';
import { fileIn, findCheckout } from '../../src/checkout/find';
import { Project } from '../../src/checkout/project';
import { GitFolderWatcher } from '../../src/checkout/watch';
import { Client } from '../../src/program/client';
import type { Run } from '../../src/program/process';
import { scratch, until, write } from '../scratch';
import { finding, verdict } from './samples';

function repository(t: TestContext) {
  const home = scratch(t);
  const root = join(home, 'shop');
  write(join(root, 'src/a.py'), '');
  write(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
  const env = { HOME: home, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const sh = (script: string) => execFileSync('sh', ['-ec', script], { cwd: root, env, stdio: 'pipe' });
  sh('git init -q; git add -A; git commit -qm Start');
  return { home, root, commonDir: join(root, '.git'), sh };
}

test('a checkout is found from a subfolder and from a linked worktree', (t) => {
  const { home, root, commonDir, sh } = repository(t);
  sh('git worktree add -q ../fees');
  assert.deepEqual(findCheckout(join(root, 'src')), { root, commonDir });
  assert.deepEqual(findCheckout(join(home, 'fees/src')), { root: join(home, 'fees'), commonDir });
  assert.equal(findCheckout(home), undefined);
});

test("a record's path names a file of the checkout, or none", (t) => {
  const { home, root } = repository(t);
  assert.equal(fileIn(root, 'src/a.py'), join(root, 'src/a.py'));
  for (const path of ['../.gitconfig', join(home, '.gitconfig'), 'src', 'gone.py', 'a\0']) {
    assert.equal(fileIn(root, path), undefined, path);
  }
});

test('the watcher hears of verdicts, notes and branches, in folders that came later too', async (t) => {
  const { commonDir, sh } = repository(t);
  let changes = 0;
  const watcher = new GitFolderWatcher(commonDir, () => (changes += 1), assert.ifError);
  t.after(watcher.dispose.bind(watcher));
  const isHeard = async (script: string) => {
    changes = 0;
    sh(script);
    // The events were queued before the script ended, so the loop's next turns bring them all.
    for (let turn = 0; turn < 5; turn += 1) await setImmediate();
    return changes > 0;
  };
  const heard = [
    'mkdir -p .git/vow/queue',
    'echo > .git/vow/verdict.json',
    'echo > .git/vow/queue/1.json',
    'git notes --ref vow add -m a',
    'git notes --ref vow append -m b',
    'git switch -qc team/fees',
    'git commit -qm More --allow-empty',
    'git worktree add -q ../tax; mkdir .git/worktrees/tax/vow',
    'echo > .git/worktrees/tax/vow/findings.json',
    'rm -r .git/vow; mkdir .git/vow',
    'echo > .git/vow/verdict.json',
  ];
  for (const script of heard) assert.ok(await isHeard(script), script);
  assert.ok(!(await isHeard('echo > .git/vow/hashed; echo > .git/vow/.tmp1; echo b > b; git add b; git status')));
});

test('requests during a run come to one more run', async () => {
  const ends: (() => void)[] = [];
  const job = new Coalesced(() => new Promise((resolve) => ends.push(resolve)), 0);
  const first = job.now();
  await setImmediate();
  const later = [job.now(), job.now()];
  await setImmediate();
  assert.equal(ends.length, 1);
  ends[0]?.();
  await first;
  await setImmediate();
  ends[1]?.();
  await Promise.all(later);
  assert.equal(ends.length, 2);
});

async function follow(t: TestContext, isUsed: boolean, answer: (args: string[]) => unknown): Promise<Project> {
  const checkout = repository(t);
  if (isUsed) checkout.sh('mkdir .git/vow');
  const run: Run = async ({ args }) => ({ code: 0, stdout: JSON.stringify(await answer(args)), stderr: '' });
  const project = new Project(checkout, new Client({ vow: 'v', promise: 'p' }, checkout.root, run), () => undefined);
  t.after(project.dispose.bind(project));
  await project.refresh();
  return project;
}

test('nothing is run in a repository where git-vow has never worked', async (t) => {
  const calls: string[][] = [];
  const project = await follow(t, false, (args) => calls.push(args));
  assert.deepEqual([calls, project.state?.findings], [[], []]);
});

test('a failed read keeps the findings, and says that it failed', async (t) => {
  let isBroken = false;
  const project = await follow(t, true, ([command]) => {
    if (isBroken) throw new Error('a bad policy');
    return command === 'verdict' ? verdict() : { branch: [finding()] };
  });
  isBroken = true;
  await project.refresh();
  assert.deepEqual(project.state, { verdict: undefined, findings: [finding()], problem: 'a bad policy' });
});

test('the end of a replay is noticed though no file changes', async (t) => {
  let running = true;
  const project = await follow(t, true, (args) => {
    if (args.includes('--wait')) running = false;
    return args[0] === 'verdict' ? verdict({ running }) : { branch: [] };
  });
  assert.equal(project.state?.verdict?.running, true);
  await until('the replay has ended', () => project.state?.verdict?.running === false);
});
