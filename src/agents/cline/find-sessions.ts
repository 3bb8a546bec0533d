import { sep } from 'node:path';
import { cacheKey, namesIn, quietJsonFile, readJsonFile, stampOf, statFile } from '../../readers/files.ts';
import { asFields, asString, asTime } from '../../readers/jsonl/fields.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';

/** Offers the sessions of the current format. Each is a folder with a manifest, messages and perhaps a compaction. */
export function addSessions(scan: Scan, folder: string): void {
  const store = new SessionStore(scan, folder, 'session');
  for (const id of namesIn(scan, folder)) addSession(store, id, [folder, id, id].join(sep));
  store.finish();
}

function addSession(store: SessionStore, id: string, stem: string): void {
  const { scan } = store;
  const [manifest, path, compaction] = [`${stem}.json`, `${stem}.messages.json`, `${stem}.compaction.json`];
  const [described, stats] = [statFile(scan, manifest), statFile(scan, path)];
  if (!stats) return;
  const header =
    described && scan.cached(cacheKey(manifest, described), stampOf(described), () => readHeader(manifest));
  const compacted = statFile(scan, compaction);
  const stamp = [stats, described, compacted].map((each) => each && stampOf(each)).join();
  store.addWhole({ ...header, id, path, stamp }, async function* (facts) {
    const files = {
      manifest: described && readJsonFile(manifest),
      messages: readJsonFile(path),
      compaction: compacted && quietJsonFile(compaction),
    };
    yield (await import('./session.ts')).readMessages(files, facts, path);
  });
}

function readHeader(manifest: string): Partial<FoundSession> {
  try {
    const { cwd, workspace_root, started_at } = asFields(readJsonFile(manifest));
    return { directory: asString(cwd) ?? asString(workspace_root), created: asTime(started_at) };
  } catch {
    return { isUnreadable: true };
  }
}
