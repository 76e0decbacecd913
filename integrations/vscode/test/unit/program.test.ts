import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { Client } from '../../src/program/client';
import { locate } from '../../src/program/locate';
import { type Ending, isCancellation, run } from '../../src/program/process';
import { scratch, write } from '../scratch';

test('the program is found by the setting, on PATH, or where cargo puts it', (t) => {
  const home = scratch(t);
  const install = (folder: string) => ({
    vow: write(join(home, folder, 'git-vow'), '', 0o755),
    promise: write(join(home, folder, 'git-promise'), '', 0o755),
  });
  const [own, onPath, cargo] = [install('own'), install('bin'), install('.cargo/bin')];
  assert.deepEqual(locate('~/own/git-vow', join(home, 'bin'), home), own);
  assert.deepEqual(locate('', join(home, 'bin'), home), onPath);
  assert.deepEqual(locate('', '', home), cargo);
  symlinkSync(own.vow, join(home, 'link'));
  assert.deepEqual(locate('~/link', '', home), { ...own, vow: join(home, 'link') });
  assert.ok('missing' in locate('~/own', join(home, 'bin'), home));
});

test('no relative path finds a program', (t) => {
  const home = scratch(t);
  const folder = relative(process.cwd(), join(home, 'bin'));
  write(join(folder, 'git-vow'), '', 0o755);
  assert.ok('missing' in locate('', folder, home));
  assert.ok('missing' in locate(join(folder, 'git-vow'), '', home));
});

function clientThatGets(ending: Partial<Ending>, calls: string[][] = []): Client {
  return new Client({ vow: '/bin/git-vow', promise: '/bin/git-promise' }, '/shop', ({ args }) => {
    calls.push(args);
    return Promise.resolve({ code: 3, stdout: '', stderr: '', ...ending });
  });
}

test('having no verdict is no error, and any other failure is', async () => {
  assert.equal(await clientThatGets({ stderr: 'error: there is no verdict yet\nwhy: none\n' }).verdict(), undefined);
  const failures: [Partial<Ending>, RegExp][] = [
    [{ stderr: 'running\nerror: a bad policy\nnext: mend it\n' }, /^Error: a bad policy; mend it$/],
    [{ code: null, stdout: '{}' }, /git-vow was killed/],
    [{ code: 0, stdout: 'hello' }, /printed no JSON/],
  ];
  for (const [ending, expected] of failures) await assert.rejects(clientThatGets(ending).verdict(), expected);
});

test('no reason, id or file name can be read as an option', async () => {
  const calls: string[][] = [];
  const client = clientThatGets({ code: 0, stdout: '[]' }, calls);
  await client.decide('--unseen', 'accept', '--by=x', '-b');
  await client.blame('--help');
  assert.deepEqual(calls, [
    ['decide', '--json', '--reason=--by=x', '--branch=-b', '--', '--unseen', 'accept'],
    ['blame', '--json', '--', '--help'],
  ]);
});

test('a process gets its input, and one that does not read it still ends', async () => {
  const sh = (script: string, input: string) => run({ file: '/bin/sh', args: ['-c', script], cwd: '/', input });
  assert.deepEqual(await sh('cat; echo no >&2; exit 2', 'é'), { code: 2, stdout: 'é', stderr: 'no\n' });
  assert.equal((await sh('exit 3', 'x'.repeat(1 << 22))).code, 3);
  await assert.rejects(run({ file: '/no/such', args: [], cwd: '/' }), /ENOENT/);
});

test('cancelling ends what the process started', { timeout: 60_000 }, async () => {
  const stopping = new AbortController();
  const onOutput = stopping.abort.bind(stopping, undefined);
  // The child holds the pipe, so the run would not end without it.
  const args = ['-c', 'sleep 600 & echo started; wait'];
  await assert.rejects(run({ file: '/bin/sh', args, cwd: '/', signal: stopping.signal, onOutput }), isCancellation);
});
