import { sep } from 'node:path';
import { quietList, quietStat } from '../../project/quiet.ts';
import { stampOf, statFile } from '../../readers/files.ts';
import { type Census, namesIn, peekKey } from '../../readers/jsonl/places.ts';
import { type Wanted, wantedBy } from '../../readers/jsonl/wanted.ts';
import type { Scan } from '../../readers/source.ts';
import { type Header, headerOf } from './header.ts';
import { newestLog, projectKeyOf, unescaped } from './names.ts';

export interface Session extends Header {
  id: string;
  path: string;
  stamp: string;
  verdict: keyof Census;
}

const SAMPLE_SIZE = 5;

/** The sessions in every folder that may be this project's, each with a verdict. All are counted. */
export async function findSessions(scan: Scan, store: string, census: Census): Promise<Session[]> {
  const wanted = wantedBy(scan);
  const openings = scan.project.roots.map((root) => projectKeyOf(root).slice(0, -2));
  const sessions: Session[] = [];
  for (const name of namesIn(scan, store)) {
    if (name.startsWith('.')) continue;
    const folder = store + sep + name;
    const mayBeOurs = scan.allProjects || openings.some((opening) => name.startsWith(opening));
    if (mayBeOurs || (await isWorthOpening(scan, folder, wanted))) {
      const root = scan.project.roots.find((path) => projectKeyOf(path) === name);
      for (const session of await sessionsIn(scan, folder, root, wanted)) sessions.push(session);
    } else census.otherFolders++;
  }
  for (const { verdict } of sessions) census[verdict]++;
  return sessions;
}

// A folder with a foreign name is ours if it was named for a symlink. One header tells, for one stat a call.
async function isWorthOpening(scan: Scan, folder: string, wanted: Wanted): Promise<boolean> {
  const stats = quietStat(folder);
  if (!stats) return false;
  const sample = await scan.peekAsync(peekKey(folder, stats), stampOf(stats), () => sampleDirectory(folder));
  return sample === '' || wanted(sample);
}

async function sampleDirectory(folder: string): Promise<string> {
  for (const name of quietList(folder).slice(0, SAMPLE_SIZE)) {
    const path = [folder, name, newestLog(quietList(folder + sep + name))].join(sep);
    const cwd = quietStat(path)?.isFile() && (await headerOf(path)).cwd;
    if (cwd) return cwd;
  }
  return '';
}

async function sessionsIn(scan: Scan, folder: string, root: string | undefined, wanted: Wanted): Promise<Session[]> {
  const found: Omit<Session, 'verdict'>[] = [];
  for (const name of namesIn(scan, folder)) {
    const home = folder + sep + name;
    const log = newestLog(namesIn(scan, home));
    const path = home + sep + log;
    const stats = log && statFile(scan, path);
    if (!stats) continue;
    const stamp = stampOf(stats);
    const header = await scan.peekAsync(peekKey(path, stats), stamp, () => headerOf(path));
    found.push({ ...header, id: header.id ?? unescaped(name), path, stamp });
  }
  // A log that names no directory goes with its folder, so that a damaged one is reported.
  const claim = root ?? found.find(({ cwd }) => cwd && wanted(cwd))?.cwd;
  return found.map((session) => {
    const cwd = session.cwd ?? claim;
    return { ...session, cwd, verdict: session.subagent ? 'subagents' : judge(scan, cwd, wanted) };
  });
}

function judge(scan: Scan, cwd: string | undefined, wanted: Wanted): keyof Census {
  if (cwd === undefined) return scan.allProjects ? 'taken' : 'unplaced';
  return wanted(cwd) ? 'taken' : 'others';
}
