// Prints the licences of the crates that the programs are built from, given `cargo metadata` on stdin.

import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';

/**
 * @typedef {{id: string, name: string, version: string, license: string, authors: string[], manifest_path: string}} Crate
 * @typedef {{id: string, deps: {pkg: string, dep_kinds: {kind: string | null}[]}[]}} Node
 * @type {{packages: Crate[], resolve: {root: string, nodes: Node[]}}}
 */
const { packages, resolve } = JSON.parse(await text(process.stdin));

// A set's loop also meets what is added during it.
const used = new Set([resolve.root]);
for (const id of used) {
  for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
    if (dep_kinds.some(({ kind }) => kind === null)) used.add(pkg);
  }
}
used.delete(resolve.root);

/** @type {Map<string, string[]>} */
const cratesByText = new Map();
console.log("git-vow is built from Rust's standard library (MIT OR Apache-2.0) and these crates.\n");
for (const { name, version, license, authors, manifest_path } of packages.filter(({ id }) => used.has(id))) {
  console.log(`${name} ${version} (${license}) ${authors.join(', ')}`.trimEnd());
  const folder = dirname(manifest_path);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isFile() && /^(licen[cs]e|copying|copyright|notice|unlicense)/i.test(entry.name)) {
      const words = readFileSync(join(folder, entry.name), 'utf8').trim();
      cratesByText.set(words, [...(cratesByText.get(words) ?? []), name]);
    }
  }
}
for (const [words, crates] of cratesByText) {
  console.log(`\n${'='.repeat(80)}\nOf ${crates.join(', ')}\n\n${words}`);
}
