import { join } from 'node:path';
import { dataHome } from '../../project/environment.ts';
import type { Scan, Source } from '../../sources/source.ts';
import { addHistory } from '../opencode/history.ts';
import { memoryFolders } from './folders.ts';
import { addMemory } from './memory.ts';

async function discover(scan: Scan): Promise<void> {
  const { environment } = scan;
  const dataFolder = join(dataHome(environment), 'kilo').replace(/[\r\n]/g, '');
  // Earlier versions kept memory under the home folder.
  for (const root of [join(dataFolder, 'memory'), join(environment.home, '.kilo', 'memory')]) {
    for (const folder of await memoryFolders(scan, root)) addMemory(scan, folder);
  }
  await addHistory(scan, {
    source: 'kilo',
    name: 'Kilo',
    dataFolder,
    databaseVariable: 'KILO_DB',
    stems: ['kilo', 'opencode'],
  });
}

/** Kilo's typed entries, session digests and history. */
export const kilo: Source = { name: 'kilo', discover };
