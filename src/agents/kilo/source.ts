import { join } from 'node:path';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { addHistory } from '../opencode/history.ts';
import { kilo } from './agent.ts';
import { memoryFolders } from './folders.ts';
import { addMemory } from './memory.ts';

/** Kilo's typed entries, session digests and history. */
export async function discover(scan: Scan): Promise<void> {
  const { environment } = scan;
  const dataFolder = agentHome(kilo.home, environment);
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
