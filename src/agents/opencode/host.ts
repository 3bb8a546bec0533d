import { isAbsolute, join } from 'node:path';
import type { SourceName } from '../../contract/memory.ts';
import { listFolder } from '../../readers/files.ts';
import type { Scan } from '../../sources/source.ts';

/** opencode or one of its forks, which all keep history in the same tables. */
export interface Host {
  source: SourceName;
  /** Its name in messages. */
  name: string;
  dataFolder: string;
  /** The variable that names another database. */
  databaseVariable: string;
  /** The database is `<first stem>.db`; a channel other than the release has `<any stem>-<channel>.db`. */
  stems: [string, ...string[]];
}

function namedDatabase(scan: Scan, { dataFolder, databaseVariable }: Host, name: string): string[] {
  if (name !== ':memory:') return [isAbsolute(name) ? name : join(dataFolder, name)];
  scan.looked(dataFolder, 'skipped', `${databaseVariable} is :memory:, so no history is kept`);
  return [];
}

/** Where the host's databases may be: the one that its variable names, or those of all channels. */
export function databasePaths(scan: Scan, host: Host): string[] {
  const named = scan.environment.variables[host.databaseVariable];
  if (named) return namedDatabase(scan, host, named);
  const channels = listFolder(scan, host.dataFolder)
    .map(({ name }) => name)
    .filter((name) => name.endsWith('.db') && host.stems.some((stem) => name.startsWith(`${stem}-`)));
  return [`${host.stems[0]}.db`, ...channels].map((name) => join(host.dataFolder, name));
}
