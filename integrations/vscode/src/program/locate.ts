// Finds the program. No folder is tried that would depend on the workspace.

import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';

export interface Programs {
  vow: string;
  promise: string;
}

export type Located = Programs | { missing: string };

/** An editor that was started from the desktop often lacks these on its PATH. */
const USUAL_FOLDERS = ['.cargo/bin', '.local/bin'];

export function locate(setting: string, searchPath: string, home: string): Located {
  if (setting !== '') {
    const path = setting.startsWith('~/') ? join(home, setting.slice(2)) : setting;
    if (!isAbsolute(path)) return { missing: `The setting gitVow.path is not an absolute path: ${setting}` };
    return isProgram(path) ? beside(path) : { missing: `The setting gitVow.path names no program: ${setting}` };
  }
  const folders = [...searchPath.split(delimiter), ...USUAL_FOLDERS.map((folder) => join(home, folder))];
  const found = folders
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, 'git-vow'))
    .find(isProgram);
  return found === undefined ? { missing: 'The program git-vow is not on PATH.' } : beside(found);
}

function beside(vow: string): Programs {
  const neighbour = join(dirname(vow), 'git-promise');
  return { vow, promise: isProgram(neighbour) ? neighbour : join(dirname(realpathSync(vow)), 'git-promise') };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
