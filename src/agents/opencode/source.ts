import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dataHome } from '../../project/environment.ts';
import type { Scan, Source } from '../../sources/source.ts';
import { addHistory } from './history.ts';

async function discover(scan: Scan): Promise<void> {
  const dataFolder = join(dataHome(scan.environment), 'opencode');
  const catalogs = await addHistory(scan, {
    source: 'opencode',
    name: 'opencode',
    dataFolder,
    databaseVariable: 'OPENCODE_DB',
    stems: ['opencode'],
  });
  const older = join(dataFolder, 'storage', 'session');
  if (catalogs.length === 0 && existsSync(older)) {
    scan.looked(older, 'skipped', 'history from before opencode used SQLite; a newer opencode imports it as it starts');
  }
}

/** opencode's history, in the tables of 1.x and 2.x. */
export const opencode: Source = { name: 'opencode', discover };
