import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { RecallError } from '../contract/errors.ts';
import { SKILL_NAME } from '../contract/marks.ts';
import { VERSION } from '../contract/version.ts';
import { packageRoot } from '../project/own-commands.ts';
import { MARK } from './change.ts';

/** Most agents look for skills under this folder of the home or the project. */
export const SHARED_FOLDER = '.agents';
export const skillIn = (folder: string): string => join(folder, 'skills', SKILL_NAME);

/** The file that marks a copy as the installer's. */
export const MANIFEST = 'package.json';

const PACKAGE_ROOT = packageRoot();
const REQUIRED = [
  'SKILL.md',
  'LICENSE',
  'references/worker.md',
  'scripts/recall.mjs',
  'dist/recall/main.cjs',
  'dist/cue/main.cjs',
];
const LIBRARY_ONLY = /^dist\/(?:library|types)\//;

/** The files of a self-contained skill by relative name, read from the copy that is running. */
export function readSkillFiles(): Map<string, Buffer> {
  const missing = REQUIRED.find((name) => !existsSync(join(PACKAGE_ROOT, name)));
  if (missing) {
    const message = `The copy of memory-recall in ${PACKAGE_ROOT} lacks ${missing}. Build it as references/install-cli.md says, or fetch it again.`;
    throw new RecallError('CLI_NOT_BUILT', message, { missing });
  }
  const names = filesOfCopy(PACKAGE_ROOT).filter((name) => name !== MANIFEST);
  const manifest = { name: SKILL_NAME, version: VERSION, private: true, description: `A built copy, ${MARK}` };
  return new Map([
    [MANIFEST, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`)],
    ...names.map((name): [string, Buffer] => [name, readFileSync(join(PACKAGE_ROOT, name))]),
    ...bytecodeBeside(names),
  ]);
}

/** The names of the files that make up the skill in `root`. */
export function filesOfCopy(root: string): string[] {
  const nested = ['references', 'scripts', 'dist'].flatMap((folder) => filesUnder(root, folder));
  return [MANIFEST, 'SKILL.md', 'LICENSE', ...nested.filter((name) => !LIBRARY_ONLY.test(name))];
}

// A package that was built under another Node has no bytecode for this one. The skill works without, more slowly.
function bytecodeBeside(names: string[]): [string, Buffer][] {
  if (names.some((name) => name.endsWith(`-${process.versions.v8}-${process.arch}.bin`))) return [];
  const script = join(PACKAGE_ROOT, 'scripts', 'precompile.mjs');
  const result = execaSync(process.execPath, [script], { encoding: 'buffer', stripFinalNewline: false, reject: false });
  if (result.failed) return [];
  const output = Buffer.from(result.stdout);
  const gap = output.indexOf('\n');
  return [[`dist/recall/${output.toString('utf8', 0, gap)}`, output.subarray(gap + 1)]];
}

/** The regular files in one folder of `root` at any depth, named from `root`. */
export function filesUnder(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return filesUnder(root, name);
    return entry.isFile() ? [name] : [];
  });
}
