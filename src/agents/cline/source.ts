import { join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { isPresent } from '../../readers/files.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { cline } from './agent.ts';
import { findExtensionFolders } from './editors.ts';

/** Cline's sessions, and the tasks of its earlier versions and of Roo Code. */
export async function discover(scan: Scan): Promise<void> {
  const { environment } = scan;
  const { CLINE_DATA_DIR: named, CLINE_SESSION_DATA_DIR: moved } = environment.variables;
  const data = named ? resolve(expandHome(named, environment)) : join(agentHome(cline.home, environment), 'data');
  const hasData = isPresent(scan, data);
  if (moved || hasData)
    (await import('./find-sessions.ts')).addSessions(
      scan,
      moved ? resolve(expandHome(moved, environment)) : join(data, 'sessions'),
    );
  for (const base of [...(hasData ? [data] : []), ...findExtensionFolders(environment)]) {
    (await import('./find-tasks.ts')).addTasks(scan, base);
  }
}
