import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { opencode } from './agent.ts';
import { addHistory } from './history.ts';

/** opencode's history, in the tables of 1.x and 2.x. */
export async function discover(scan: Scan): Promise<void> {
  const dataFolder = agentHome(opencode.home, scan.environment);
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
