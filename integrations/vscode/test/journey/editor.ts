// code-server with the packaged extension, in Chromium.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from 'playwright-core';
import { PATIENCE_MS, until, write } from '../scratch';
import type { World } from './world';

const SETTINGS = {
  'workbench.colorTheme': 'Dark Modern',
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'security.workspace.trust.startupPrompt': 'never',
  'git.enabled': false,
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.fontSize': 12,
  'editor.occurrencesHighlight': 'off',
  'editor.scrollBeyondLastLine': false,
  // Otherwise a terminal is a picture.
  'terminal.integrated.gpuAcceleration': 'off',
};

const MODEL = {
  name: 'model',
  publisher: 'stand-in',
  version: '1.0.0',
  engines: { vscode: '^1.104.0' },
  main: 'model.js',
  activationEvents: ['onStartupFinished'],
  enabledApiProposals: ['chatProvider', 'defaultChatParticipant'],
  capabilities: { untrustedWorkspaces: { supported: true } },
  contributes: {
    languageModelChatProviders: [{ vendor: 'copilot', displayName: 'Stand-in' }],
    chatParticipants: [{ id: 'stand-in', name: 'model', isDefault: true, modes: ['ask', 'agent'] }],
  },
};

export class Editor {
  page!: Page;
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  async start(world: World): Promise<void> {
    const server = execFileSync('sh', ['-c', 'command -v code-server'], { encoding: 'utf8' }).trim();
    const data = join(world.home, 'editor');
    write(join(data, 'User/settings.json'), JSON.stringify(SETTINGS));
    write(join(data, 'Machine/settings.json'), JSON.stringify({ 'gitVow.path': world.program }));
    write(join(data, 'extensions/model/package.json'), JSON.stringify(MODEL));
    copyFileSync(join(__dirname, 'model.js'), join(data, 'extensions/model/model.js'));
    const env = { ...world.env, PATH: `${dirname(server)}:/usr/bin:/bin`, EXTENSIONS_GALLERY: '{}' };
    const folders = ['--user-data-dir', data, '--extensions-dir', join(data, 'extensions')];
    execFileSync(server, [...folders, '--install-extension', resolve('git-vow.vsix')], { env, stdio: 'pipe' });

    const options = ['--auth=none', '--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
    this.server = spawn(server, [...folders, ...options], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
    let printed = '';
    this.server.stdout?.on('data', (text: Buffer) => (printed += text.toString()));
    const address = () => /listening on (http:\S+)/.exec(printed)?.[1];
    this.browser = await chromium.launch({ executablePath: '/usr/bin/chromium', env: world.env });
    const permissions = ['clipboard-read', 'clipboard-write'];
    this.page = await this.browser.newPage({ viewport: { width: 1560, height: 780 }, permissions });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await until('code-server listens', () => address() !== undefined);
    await this.page.goto(`${address() ?? ''}?folder=${world.project}`);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid === undefined || this.server.exitCode !== null) return;
    process.kill(-this.server.pid, 'SIGKILL');
    await once(this.server, 'exit');
  }

  find(selector: string, hasText: string | RegExp = ''): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async sees(selector: string, hasText: string | RegExp = ''): Promise<Locator> {
    const found = this.find(selector, hasText);
    await found.waitFor();
    return found;
  }

  status(text: string): Promise<Locator> {
    return this.sees('.statusbar-item', `vow: ${text}`);
  }

  toast(text: string): Promise<Locator> {
    return this.sees('.notification-toast', text);
  }

  row(text: string | RegExp): Promise<Locator> {
    return this.sees('.sidebar .monaco-list-row', text);
  }

  /** A row shows its buttons only under the mouse, and may be drawn anew at any moment. */
  async pressInRow(text: string | RegExp, name: string): Promise<void> {
    const row = await this.row(text);
    await until(`${name} can be pressed`, async () => {
      try {
        await row.hover({ position: { x: 80, y: 10 }, timeout: 2000 });
        await row.getByRole('button', { name }).hover({ timeout: 2000 });
        return true;
      } catch {
        return false;
      }
    });
    await row.getByRole('button', { name }).click();
  }

  /** A line of the file, or of the terminal. Both draw their spaces in their own way. */
  line(within: '.view-line' | '.xterm-rows', text: string): Promise<Locator> {
    return this.sees(within, new RegExp(text.replace(/[^\w ]/g, '\\$&').replaceAll(' ', '\\s')));
  }

  get report(): FrameLocator {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  async command(title: string): Promise<void> {
    await this.pick('F1', `>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.pick('Control+p', file, new RegExp(`^${file}`));
    await this.sees('.editor-group-container.active .tab.active', new RegExp(`^${file}`));
  }

  /** Answers the question that is being asked. */
  async reply(title: string, text: string): Promise<void> {
    await this.sees('.quick-input-title', title);
    await this.find('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  async screenshot(name: string): Promise<void> {
    const folder = process.env.GIT_VOW_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }

  private async pick(key: string, typed: string, choice: string | RegExp): Promise<void> {
    await this.page.keyboard.press(key);
    await this.find('.quick-input-box input').fill(typed);
    await this.sees('.quick-input-list .monaco-list-row.focused', choice);
    await this.page.keyboard.press('Enter');
  }
}
