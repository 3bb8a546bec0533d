import { basename, join } from 'node:path';
import { groupBy } from '../../contract/groups.ts';
import { isExcludedSession } from '../../exclusions/exclusions.ts';
import { namesIn, statFile } from '../../readers/files.ts';
import { stampOf } from '../../readers/stamps.ts';
import { plural } from '../../text/display.ts';
import { shortHash } from '../../text/hash.ts';
import { findPrivateFolders } from '../notes/private.ts';
import type { Batch, Scan, Source, Unit } from '../source.ts';
import type { CarriedSession, Export } from './format.ts';

/** In the project's private folder, which follows the project when it moves. */
export const IMPORTS_FOLDER = 'imports';
export const IMPORT_EXTENSION = '.jsonl';

/** One session in one import. */
interface Copy {
  unit: Unit & { session: string };
  agent: string;
  length: number;
  hash: string;
  importedAt: string;
}

/** The sessions that `remember --import` has added to this project. */
export const imported: Source = {
  name: 'imported',
  perProject: true,
  async discover(scan) {
    const copies: Copy[] = [];
    for (const path of listImportFiles(scan, findPrivateFolders(scan, scan.settings.formerPaths))) {
      await listCopies(scan, path).then(
        (found) => found.map((copy) => copies.push(copy)),
        (error) => scan.fail(path, error),
      );
    }
    for (const { unit, agent } of inOrderOfClaim(copies)) {
      if (isExcludedSession(scan.settings, unit.session)) scan.withhold(unit);
      // Whoever turns an agent off does not want its sessions by another road.
      else if (!scan.settings.off.some((source) => source === agent)) scan.add(unit);
    }
  },
};

export const listImportFiles = (scan: Pick<Scan, 'fail'>, privateFolders: string[]): string[] =>
  privateFolders
    .map((folder) => join(folder, IMPORTS_FOLDER))
    .flatMap((folder) => namesIn(scan, folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(IMPORT_EXTENSION));

export const nameImport = (path: string): string => basename(path, IMPORT_EXTENSION);

async function listCopies(scan: Scan, path: string): Promise<Copy[]> {
  const stats = statFile(scan, path);
  if (!stats) return [];
  const stamp = stampOf(stats);
  let file: Promise<Export> | undefined;
  const load = (): Promise<Export> => (file ??= import('./format.ts').then(({ readExport }) => readExport(path)));
  const outlines = await scan.cachedAsync(path, stamp, async () => outline(await load()));
  scan.looked(path, 'found', plural(outlines.length, 'session'));
  return outlines.map(({ session, line, isOwn, hasOnlyPrompts, ...copy }, at) => {
    async function* read(): AsyncGenerator<Batch> {
      const { toEntry } = await import('./turns.ts');
      const { title, headless, turns } = (await load()).sessions[at] as CarriedSession;
      const entries = turns.map((turn, step) => ({ ...toEntry(turn), session, line: line + step + 1 }));
      yield { title, isHeadless: headless, entries };
    }
    const place = { key: `${at} ${path}`, path, stamp, directory: scan.project.mainRoot };
    const origin = { name: nameImport(path), agent: copy.agent };
    return { ...copy, unit: { ...place, session, hasOnlyPrompts, isFromRepository: !isOwn, import: origin, read } };
  });
}

type Outline = Omit<Copy, 'unit'> & { session: string; line: number; isOwn: boolean; hasOnlyPrompts?: boolean };

function outline({ sessions, own, imported_at: importedAt = '' }: Export): Outline[] {
  let next = 2;
  return sessions.map(({ session, agent, turns, by_others: isByOthers, only_prompts: hasOnlyPrompts }) => {
    const line = next;
    next += turns.length + 1;
    const hash = shortHash(session, turns.map(({ id }) => id).join());
    return {
      session,
      agent,
      line,
      length: turns.length,
      hash,
      importedAt,
      hasOnlyPrompts,
      isOwn: !!own && !isByOthers,
    };
  });
}

/**
 * A turn is shown from the first copy that has it. So earlier imports keep their ids, and of one session's copies the
 * longest leads. A copy with the very same turns is not even read.
 */
function inOrderOfClaim(copies: Copy[]): Copy[] {
  const oldestFirst = copies.toSorted((a, b) => a.importedAt.localeCompare(b.importedAt));
  const bySession = groupBy(oldestFirst, ({ unit }) => unit.session);
  const isOthers = ({ unit }: Copy): number => Number(unit.isFromRepository);
  const seen = new Set<string>();
  return [...bySession.values()]
    .flatMap((alike) => alike.sort((a, b) => isOthers(a) - isOthers(b) || b.length - a.length))
    .filter(({ hash }) => !seen.has(hash) && seen.add(hash));
}
