// Where VS Code and its forks keep what their extensions store.

import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { systemCodeOf } from '../contract/errors.ts';
import { configHome, type Environment } from '../project/environment.ts';
import { ifReadable, quietStat } from '../project/paths.ts';
import type { Scan } from '../sources/source.ts';
import { namesIn, quietJsonFile, readCached } from './files.ts';
import { asArray, asFields, asString } from './jsonl/fields.ts';
import { readText } from './markdown/unit.ts';
import { stampOf } from './stamps.ts';

const EDITIONS = ['Code', 'Code - Insiders', 'Code - OSS', 'VSCodium'];
const SERVERS = ['.vscode-server', '.vscode-server-insiders'];

/** The `User` folder of the editor with this product name. */
export function editorUserFolder(product: string, environment: Environment, platform = process.platform): string {
  const { variables, home } = environment;
  if (variables.VSCODE_APPDATA) return resolve(variables.VSCODE_APPDATA, product, 'User');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', product, 'User');
  if (platform === 'win32') return join(variables.APPDATA || join(home, 'AppData', 'Roaming'), product, 'User');
  return join(configHome(environment), product, 'User');
}

/** The `User` folders that VS Code may have: those of its editions, of a portable copy and of its remote server. */
export function vscodeUserFolders(environment: Environment): string[] {
  const portable = environment.variables.VSCODE_PORTABLE;
  return [
    ...(portable ? [resolve(portable, 'user-data', 'User')] : []),
    ...EDITIONS.map((product) => editorUserFolder(product, environment)),
    ...SERVERS.map((name) => join(environment.home, name, 'data', 'User')),
  ];
}

/** One folder under `workspaceStorage`. */
export interface Workspace {
  path: string;
  /** The folders that were open in it. */
  directories: string[];
}

/** Every workspace that an editor has opened.  */
export async function findWorkspaces(scan: Scan, userFolder: string): Promise<Workspace[]> {
  const storage = join(userFolder, 'workspaceStorage');
  const found: Workspace[] = [];
  for (const name of namesIn(scan, storage)) {
    const path = storage + sep + name;
    const { folder, file } = readCached(scan, join(path, 'workspace.json'), readOpened) ?? {};
    found.push({ path, directories: folder ? [folder] : file ? await readCachedListedFolders(scan, file) : [] });
  }
  return found;
}

/** A folder, or a `.code-workspace` file that lists several. */
interface Opened {
  folder?: string | undefined;
  file?: string | undefined;
}

function readOpened(path: string): Opened {
  const { folder, workspace } = asFields(quietJsonFile(path));
  return { folder: pathInUri(folder), file: pathInUri(workspace) };
}

async function readCachedListedFolders(scan: Scan, file: string): Promise<string[]> {
  const stats = quietStat(file);
  if (!stats?.isFile()) return [];
  return scan.cachedAsync(file, stampOf(stats), async () => {
    const { parse } = await import('jsonc-parser');
    const { folders } = asFields(ifReadable(() => parse(readText(file))));
    return asArray(folders).flatMap((entry) => {
      const { path, uri } = asFields(entry);
      return typeof path === 'string' ? resolve(dirname(file), path) : (pathInUri(uri) ?? []);
    });
  });
}

/** The path in a URI. A remote one goes by its path on the other machine, as it does in any other agent's log. */
export function pathInUri(value: unknown): string | undefined {
  const uri = asString(value) ?? '';
  try {
    if (uri.startsWith('file:')) return fileURLToPath(uri);
    const remote = /^vscode-remote:\/\/[^/]*(\/.*)/.exec(uri)?.[1];
    return remote && decodeURIComponent(remote);
  } catch (error) {
    // Node gives a code to each of its complaints about a URL.
    if (error instanceof URIError || systemCodeOf(error)) return undefined;
    throw error;
  }
}
