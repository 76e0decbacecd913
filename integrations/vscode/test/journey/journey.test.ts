// One person's way through the extension, in the real editor and against the real program.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { newFolder, removeFolder, until } from '../scratch';
import { Editor } from './editor';
import { CART, World } from './world';

const DISCOUNTED = `${CART.replace('0.03, 2)', '0.03)')}

def discount(amount, years):
    rate = min(years, 5) * 0.02
    return amount * (1 - rate)
`;
const MARKUP = '[run](command:workbench.action.openSettings) <b>bold</b> $(bug)';
const RAISING = DISCOUNTED.replace('return sum(prices)', `raise ValueError("${MARKUP} \\x1b[2J\\x1b]0;title\\x07")`);

const NEAR_THE_START = { position: { x: 45, y: 8 } };

type Step = (editor: Editor, world: World) => Promise<void>;

const steps: Record<string, Step> = {
  async 'an untrusted workspace runs nothing'(editor, world) {
    await editor.status('restricted');
    await editor.open('cart.py');
    await editor.find('.activitybar [aria-label^="git-vow"]').click();
    await editor.sees('.welcome-view', 'runs nothing until you trust');
    await editor.command('git-vow: Try the Demo');
    await editor.toast('Trust this workspace first');
    assert.equal(world.editorsCalls(), '');
  },

  async "a missing program is explained, and the workspace's own is not taken"(editor, world) {
    rmSync(world.program);
    await (await editor.status('restricted')).click();
    await editor.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await editor.status('not installed');
    await editor.sees('.welcome-view', 'cargo install');
    await editor.toast('names no program');
    await editor.page.keyboard.press('Escape');
    await editor.command('View: Close All Editors');
    await (await editor.status('not installed')).click();
    await editor.report.getByText('cargo install').first().waitFor();
    await editor.command('View: Close All Editors');
    assert.equal(world.editorsCalls(), '');
    world.provideProgram();
    await editor.find('.welcome-view .monaco-button', 'Look Again').click();
    await editor.status('no verdict yet');
    await editor.sees('.welcome-view', 'Nothing waits for you');
    await editor.row(/Fees are exact to the cent.*not run/);
  },

  async "a promise that passes in the editor's terminal holds in the tree"(editor) {
    await editor.command('Terminal: Create New Terminal');
    await editor.sees('.xterm-rows', /[#$]/);
    await editor.page.keyboard.type('~/tools/git-promise verify; exit\n');
    await editor.row(/Fees are exact to the cent.*holds/);
    await editor.page.locator('.xterm-rows').waitFor({ state: 'hidden' });
  },

  async "an agent's false claim comes to the status bar, a notification and the trees"(editor, world) {
    await editor.command('Notifications: Clear All Notifications');
    world.turn('Add a discount', DISCOUNTED, 'All tests pass.');
    await editor.toast('“All tests pass.” is contradicted');
    await editor.status('2 open findings');
    await editor.row(/^\s*Fees are exact to the cent.*fails/);
    await editor.row('Add a discount');
    await editor.screenshot('notification');
    await (await editor.row('passes on the base and fails now')).click({ position: { x: 80, y: 10 } });
    await editor.sees('.tab.active', 'test_cart.py');
    await editor.sees('.squiggly-error');
    await editor.sees('.codelens-decoration', /regression.*Accept.*Decline.*Reproduce/);
  },

  async "the gutter marks an agent's lines and those that no test notices, beside the report"(editor) {
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('git-vow: Find Changed Lines That No Test Notices');
    await editor.report.locator('h1', { hasText: 'Review required' }).waitFor();
    await editor.report.getByText('AssertionError: 4 != 4.5').waitFor();
    await editor.command('View: Split Editor Up');
    await editor.page.locator('.editor-group-container .view-lines').nth(1).waitFor();
    await editor.open('cart.py');
    for (const drawn of ['unnoticed.svg', 'agent.svg', 'No test notices when discount is emptied']) {
      await until(`${drawn} is drawn`, async () => (await decorations(editor)).includes(drawn));
    }
    await (await editor.line('.view-line', 'rate = min')).click(NEAR_THE_START);
    const intent = 'Written by claude: Add a discount';
    await until('the intent is drawn', async () => (await decorations(editor)).includes(intent));
    await editor.screenshot('editor');
  },

  async 'a finding is reproduced, declined and accepted'(editor, world) {
    await editor.find('.codelens-decoration a', 'Reproduce').click();
    const dialog = await editor.sees('.monaco-dialog-box', 'python3 -m unittest -k test_cart.Cart.test_fee');
    await dialog.getByRole('button', { name: 'Run' }).click();
    await editor.line('.xterm-rows', 'AssertionError: 4 != 4.5');
    await editor.screenshot('reproduce');
    await editor.pressInRow('breaks the promise', 'Reproduce');
    await editor.line('.xterm-rows', 'base: python3 -m unittest');

    await editor.command('View: Focus Problems');
    const problem = await editor.sees('.markers-panel .monaco-list-row', /regression.*Ln 10/);
    await problem.click();
    await editor.command('View: Focus Active Editor Group');
    await editor.page.keyboard.press('Control+.');
    await editor.sees('.action-widget .monaco-list-row', 'Decline finding');
    await editor.screenshot('quick-fix');
    await editor.page.keyboard.press('ArrowDown');
    await editor.page.keyboard.press('Enter');
    await editor.reply('Decline finding', '--keep the cents');
    await editor.sees('.markers-panel .monaco-list-row', 'It was declined, and is still there');
    assert.match(world.sh('git vow decisions --json'), /"via": "terminal",[^}]*"reason": "--keep the cents"/);

    await editor.find('.codelens-decoration a', 'Accept').click();
    await editor.reply('Accept finding', 'Whole fees are intended');
    await editor.status('1 open finding');
    await editor.row(/Open findings\s*1/);
    await editor.pressInRow('breaks the promise', 'Accept');
    await editor.reply('Accept finding', '');
    await editor.status('no contradiction found');
    await editor.sees('.markers-panel', 'No problems');
    await editor.report.locator('h1', { hasText: 'No contradiction found' }).waitFor();
    assert.match(world.sh('git vow decisions --json'), /"branch": \[\]/);
  },

  async 'markup in a promise, a prompt or an output stays text'(editor, world) {
    world.sh(`git promise edit a1 --title '${MARKUP}'`);
    world.turn(MARKUP, RAISING, 'Done.');
    const toast = await editor.toast('breaks the promise');
    assert.match(await toast.innerText(), /\[run\]\W+command:/);
    assert.equal(await toast.locator('.notification-list-item-message a').count(), 0);
    await editor.report.getByText(`ValueError: ${MARKUP}`).first().waitFor();
    assert.equal(await editor.report.locator('b, script[src], a[href^="command:"]').count(), 0);
    await editor.screenshot('markup');
    await editor.command('View: Toggle Panel Visibility');
    await editor.command('Notifications: Clear All Notifications');

    await (await editor.line('.view-line', 'raise ValueError')).hover(NEAR_THE_START);
    const hover = await editor.sees('.monaco-hover .rendered-markdown', 'Written by claude');
    assert.equal((await hover.innerText()).trim(), `Written by claude: ${MARKUP}`);
    assert.equal(await hover.locator('a, b, .codicon').count(), 0);

    await editor.pressInRow('test_total passes on the base', 'Reproduce');
    await editor.find('.monaco-dialog-box .monaco-button', 'Run').click();
    await editor.line('.xterm-rows', '‹U+001B›[2J');
  },

  async 'the selection and the clipboard are checked, and an edit makes the verdict stale'(editor) {
    await (await editor.line('.view-line', 'What a basket costs')).click(NEAR_THE_START);
    await editor.page.keyboard.press('Control+Home');
    await editor.page.keyboard.type('# No new dependencies\n');
    await editor.page.keyboard.press('Control+s');
    await editor.report.getByText('Stale: the work tree has changed').waitFor();
    await editor.page.keyboard.press('Control+Shift+Home');
    await editor.command('git-vow: Check the Selected Text');
    await editor.report.locator('.row', { hasText: 'No new dependencies' }).first().waitFor();
    await editor.page.evaluate(() => navigator.clipboard.writeText('I added 7 new tests.'));
    await editor.command('git-vow: Check the Clipboard');
    await editor.report.getByText('I added 7 new tests').first().waitFor();
    await editor.row('I added 7 new tests');
  },

  async 'a promise is verified from its tree'(editor) {
    await editor.pressInRow(/^\s*Totals add up/, 'Verify');
    await editor.toast('1 promise failed: “Totals add up”');
  },

  async 'the demo runs, and the output channel has each call'(editor) {
    await editor.command('git-vow: Try the Demo');
    await editor.line('.xterm-rows', 'It exited with 0');
    await editor.command('git-vow: Show the Output');
    await editor.line('.view-line', 'git-vow demo');
  },

  async '@vow answers in the chat, and its text stays text'(editor) {
    await editor.page.keyboard.press('Control+Alt+i');
    await editor.find('.interactive-input-part .monaco-editor').click();
    await editor.page.keyboard.insertText('@vow All tests pass');
    await editor.page.keyboard.press('Enter');
    const answer = await editor.sees('.interactive-response .rendered-markdown', 'is contradicted');
    await editor.sees('.interactive-response .monaco-button', 'Show the report');
    await editor.screenshot('chat');
    assert.match(await answer.innerText(), /\[run\]\(command:/);
    assert.equal(await answer.locator('a, b, .codicon').count(), 0);
  },

  async 'left alone, it runs nothing'(_, world) {
    await until('the calls have ceased', async () => {
      const calls = world.editorsCalls();
      await setTimeout(3000);
      return world.editorsCalls() === calls;
    });
    assert.doesNotMatch(world.editorsCalls(), /planted/);
  },
};

/** The icons in the gutter and the words after the lines, which the editor draws with styles alone. */
function decorations({ page }: Editor): Promise<string> {
  return page.evaluate(() => {
    const all = (selector: string) => Array.from(document.querySelectorAll(selector));
    const icons = all('.glyph-margin-widgets > *').map((it) => getComputedStyle(it).backgroundImage);
    const words = all('.view-line span').map((it) => getComputedStyle(it, '::after').content);
    return [...icons, ...words].join('\n');
  });
}

test('the journey', async (t) => {
  const home = newFolder();
  const editor = new Editor();
  t.after(async () => {
    await editor.stop();
    removeFolder(home);
  });
  const world = new World(home);
  world.provideProgram();
  await editor.start(world);
  for (const [name, step] of Object.entries(steps)) {
    const progress = { isDone: false };
    await t.test(name, async () => {
      await step(editor, world);
      progress.isDone = true;
    });
    // Each step starts where the last one ended.
    if (!progress.isDone) return editor.screenshot('failure');
  }
});
