import { isAbsolute, join } from 'node:path';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { addHistory } from '../opencode/history.ts';
import { mimo } from './agent.ts';
import { addMemory } from './memory.ts';

/** MiMo Code's global, project and session files, and its history. */
export async function discover(scan: Scan): Promise<void> {
  const home = scan.environment.variables.MIMOCODE_HOME;
  if (home && !isAbsolute(home)) {
    const message = `MIMOCODE_HOME is ${home}, and MiMo accepts only an absolute path, so nothing of MiMo's was read. Correct it or unset it.`;
    scan.warn({ code: 'store_skipped', message, path: home });
    scan.looked(home, 'skipped', 'MIMOCODE_HOME is not an absolute path');
    return;
  }
  const dataFolder = agentHome(mimo.home, scan.environment);
  const catalogs = await addHistory(scan, {
    source: 'mimo',
    name: 'MiMo',
    dataFolder,
    databaseVariable: 'MIMOCODE_DB',
    stems: ['mimocode'],
  });
  addMemory(scan, join(dataFolder, 'memory'), catalogs);
}
