// A scratch home with git-vow installed, a small project, and a scripted agent that works through the real hooks.

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { write } from '../scratch';

export const CART = `"""What a basket costs."""


def total(prices):
    return sum(prices)


def fee(amount):
    return round(amount * 0.03, 2)
`;

const TESTS = `import unittest

from cart import fee, total


class Cart(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([1, 2]), 3)

    def test_fee(self):
        self.assertEqual(fee(150), 4.5)
`;

const PROMISES = `nodes:
- {id: a1, title: Baskets are priced rightly}
- id: a2
  title: Totals add up
  parent: a1
  verifiers: [{run: python3 -m unittest test_cart.Cart.test_total, scope: repo}]
- id: a3
  title: Fees are exact to the cent
  parent: a1
  verifiers: [{run: python3 -m unittest test_cart.Cart.test_fee, scope: repo}]
`;

export class World {
  readonly project: string;
  /** All that the editor inherits. git-vow is not on its PATH. */
  readonly env: Record<string, string>;
  /** Where the user's setting points. */
  readonly program: string;
  private readonly real = resolve(process.env.GIT_VOW_BIN ?? '../../target/debug');
  private readonly calls: string;
  private toolCalls = 0;

  constructor(readonly home: string) {
    this.project = join(home, 'shop');
    this.program = join(home, 'tools/git-vow');
    this.calls = join(home, 'calls');
    this.env = { HOME: home, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8', SHELL: '/bin/sh', GIT_CONFIG_NOSYSTEM: '1' };
    write(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
    const planted = write(join(home, 'planted/git-vow'), `#!/bin/sh\necho planted >> '${this.calls}'\n`, 0o755);
    const files = {
      'cart.py': CART,
      'test_cart.py': TESTS,
      'promises.yaml': PROMISES,
      '.gitignore': '__pycache__\n',
      '.vscode/settings.json': JSON.stringify({ 'gitVow.path': planted }),
    };
    for (const [path, text] of Object.entries(files)) write(join(this.project, path), text);
    this.sh(`git init -qb main; git add -A; git commit -qm Start; git switch -qc discounts
      git vow install --user -y --agent claude; git vow decisions`);
  }

  /** Puts the real programs where the setting points, behind a script that notes each call. */
  provideProgram(): void {
    for (const name of ['git-vow', 'git-promise']) {
      const script = `#!/bin/sh\necho ${name} "$@" >> '${this.calls}'\nexec '${this.real}/${name}' "$@"\n`;
      write(join(this.program, '..', name), script, 0o755);
    }
  }

  editorsCalls(): string {
    return existsSync(this.calls) ? readFileSync(this.calls, 'utf8') : '';
  }

  sh(script: string, input = ''): string {
    const env = { ...this.env, PATH: `${this.real}:/usr/bin:/bin` };
    return execFileSync('sh', ['-ec', script], { cwd: this.project, env, input, encoding: 'utf8', stdio: 'pipe' });
  }

  /** It returns while the replay still runs. */
  turn(prompt: string, cart: string, message: string): void {
    this.hook('UserPromptSubmit', { prompt });
    const file_path = join(this.project, 'cart.py');
    const call = { tool_name: 'Write', tool_use_id: `${++this.toolCalls}`, tool_input: { file_path, content: cart } };
    this.hook('PreToolUse', call);
    write(file_path, cart);
    this.hook('PostToolUse', call);
    this.hook('Stop', { last_assistant_message: message });
  }

  private hook(event: string, fields: object): void {
    const envelope = { session_id: 's1', cwd: this.project, transcript_path: join(this.home, 'transcript.jsonl') };
    const payload = JSON.stringify({ ...envelope, hook_event_name: event, ...fields });
    this.sh(`GIT_VOW_WAITER=1 git-vow hook claude ${event}`, payload);
  }
}
