import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { ROOT, scratch } from './scratch.ts';

const RELEASE = 'fd13ae4';
const isMissing = spawnSync('git', ['cat-file', '-e', RELEASE], { cwd: ROOT }).status !== 0;

export const NEEDS_RELEASE = { skip: isMissing && 'this clone lacks the commit of 0.1.0' };

/** Builds version 0.1.0 from this repository's history, and gives its folder. */
export function buildRelease() {
  const folder = join(scratch().base, 'release');
  execaSync('git', ['clone', '-q', ROOT, folder]);
  execaSync('git', ['checkout', '-q', RELEASE], { cwd: folder });
  execaSync('npm', ['ci', '--no-audit', '--no-fund'], { cwd: folder });
  return folder;
}
