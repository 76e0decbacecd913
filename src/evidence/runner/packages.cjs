// Loaded into every Node process of a replay that has no overlays. There, a large node_modules is
// a link to the checkout's, which is read-only and whose workspace links lead out of the tree.
// This turns it into a folder of links, in which tools can keep their caches.
'use strict';
const fs = require('fs');
const path = require('path');

const CACHES = ['.cache', '.tmp', '.vite', '.vite-temp', '.vitest'];

/** @type {(source: string, target: string) => void} */
function mirror(source, target) {
  fs.mkdirSync(target);
  for (const entry of fs.readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [source, target].map((folder) => path.join(folder, entry.name));
    if (entry.isDirectory() && entry.name.startsWith('@')) {
      mirror(from, to);
    } else if (!CACHES.includes(entry.name)) {
      const link = entry.isSymbolicLink() ? fs.readlinkSync(from) : from;
      const staysInTree = link.startsWith('.') && !link.includes('node_modules');
      fs.symlinkSync(staysInTree ? link : from, to);
    }
  }
}

// The tree lies in a scratch folder beside the one that holds this file.
const scratch = path.join(__dirname, '..', '..', 'vow-');
for (let folder = process.cwd(); folder.startsWith(scratch); folder = path.dirname(folder)) {
  const link = path.join(folder, 'node_modules');
  const draft = `${link}.${process.pid}`;
  try {
    if (!fs.lstatSync(link).isSymbolicLink()) continue;
    mirror(fs.realpathSync(link), draft);
    fs.unlinkSync(link);
    fs.renameSync(draft, link);
  } catch {
    // There is none, or another process got there first.
    fs.rmSync(draft, { recursive: true, force: true });
  }
}
