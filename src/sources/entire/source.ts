import { isExcludedSession } from '../../exclusions/exclusions.ts';
import { Git } from '../../project/git.ts';
import { type Repository, requireRefs } from '../../project/repository.ts';
import { sourceInGit } from '../../readers/repository-files.ts';
import { SessionStore } from '../../sessions/store.ts';
import { plural } from '../../text/display.ts';
import { shortHash } from '../../text/hash.ts';
import type { Batch, Scan, Source } from '../source.ts';
import { BRANCH, type Catalog, readCatalog, type StoredSession, surveyRefs } from './catalog.ts';

/** The sessions that Entire has stored in the repository, whoever ran them and wherever. */
export const entire: Source = sourceInGit('entire', addSessions);

async function addSessions(scan: Scan, repository: Repository): Promise<void> {
  const { commonDir: path } = repository;
  const { settings, project } = scan;
  requireRefs(repository);
  const refs = surveyRefs(repository);
  const catalog = await scan.cachedAsync(path, refs.stamp, async () =>
    refs.mayHaveCheckpoints() ? readCatalog(requireGit(scan)) : undefined,
  );
  if (!catalog || catalog.sessions.length + catalog.unfetched + catalog.unnamed === 0)
    return scan.looked(path, 'absent', `no checkpoints on a branch ${BRANCH} or under refs/entire`);
  const store = new SessionStore(scan, path, 'session');
  for (const session of catalog.sessions) {
    const { id, created, native, uniform } = session;
    // An excluded session is offered all the same, so that its messages are left out of its forks.
    if (scan.hasSession(id) && !isExcludedSession(settings, id)) store.omit('elsewhere');
    else {
      const stamp = shortHash(...native, ...uniform, created ?? '', ...settings.off);
      const found = { id, key: `${id} ${path}`, path, stamp, created, directory: project.mainRoot };
      store.addWhole(found, () => readStored(scan, path, session));
    }
  }
  store.finish();
  warnOfSkipped(scan, path, catalog);
}

const requireGit = ({ environment, project }: Scan): Git => Git.require(environment, project, "Entire's checkpoints");

async function* readStored(scan: Scan, path: string, session: StoredSession): AsyncGenerator<Batch> {
  // It brings in the readers of several agents, which a call with nothing new to read does without.
  const { readStoredSession } = await import('./session.ts');
  yield await readStoredSession(requireGit(scan), session, path, scan);
}

function warnOfSkipped(scan: Scan, path: string, { unfetched, unnamed }: Catalog): void {
  const causes = [
    [unfetched, 'this clone has not fetched their files, and recall never fetches'],
    [unnamed, 'their metadata.json is damaged or names no session'],
  ] as const;
  for (const [count, cause] of causes.filter(([count]) => count > 0)) {
    const message = `Skipped ${plural(count, 'transcript')} of Entire's checkpoints in ${path}: ${cause}.`;
    scan.warn({ code: 'file_skipped', message, path, count });
  }
}
