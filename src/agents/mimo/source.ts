import { isAbsolute, join } from 'node:path';
import { dataHome } from '../../project/environment.ts';
import type { Scan, Source } from '../../sources/source.ts';
import { addHistory } from '../opencode/history.ts';
import { addMemory } from './memory.ts';

async function discover(scan: Scan): Promise<void> {
  const home = scan.environment.variables.MIMOCODE_HOME;
  if (home && !isAbsolute(home)) {
    const message = `MIMOCODE_HOME is ${home}, and MiMo accepts only an absolute path, so nothing of MiMo's was read. Correct it or unset it.`;
    scan.warn({ code: 'store_skipped', message, path: home });
    scan.looked(home, 'skipped', 'MIMOCODE_HOME is not an absolute path');
    return;
  }
  const dataFolder = home ? join(home, 'data') : join(dataHome(scan.environment), 'mimocode');
  const catalogs = await addHistory(scan, {
    source: 'mimo',
    name: 'MiMo',
    dataFolder,
    databaseVariable: 'MIMOCODE_DB',
    stems: ['mimocode'],
  });
  addMemory(scan, join(dataFolder, 'memory'), catalogs);
}

/** MiMo Code's global, project and session files, and its history. */
export const mimo: Source = { name: 'mimo', discover };
