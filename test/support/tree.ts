import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Every name under a folder with its mode and content, to show that nothing changed. */
export function treeOf(folder, prefix = '') {
  const entries = readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return [[prefix + name, `-> ${readlinkSync(path)}`]];
    if (stats.isDirectory())
      return [[`${prefix + name}/`, stats.mode], ...Object.entries(treeOf(path, `${prefix + name}/`))];
    return [[prefix + name, `${stats.mode} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`]];
  });
  return Object.fromEntries(entries);
}
