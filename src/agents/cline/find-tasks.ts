import { join, sep } from 'node:path';
import { quietStat } from '../../project/paths.ts';
import { namesIn, quietJsonFile, readJsonFile, stampOf, statFile } from '../../readers/files.ts';
import { asArray, asFields, asString, asTime, extractProse } from '../../readers/jsonl/fields.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';

const SHOWN = 'ui_messages.json';
const SENT = 'api_conversation_history.json';
const DIRECTORY = /^# Current Work(?:ing|space) Directory \(((?:\/|[A-Za-z]:).*)\) Files$/m;

/** Offers the tasks under a folder of Cline's earlier format, which Roo Code shares. */
export function addTasks(scan: Scan, base: string): void {
  const store = new SessionStore(scan, join(base, 'tasks'), 'task');
  const listed = readCachedTaskList(scan, join(base, 'state', 'taskHistory.json'));
  for (const id of namesIn(scan, store.path)) {
    const folder = store.path + sep + id + sep;
    const [path, stats] = [folder + SHOWN, statFile(scan, folder + SHOWN)];
    if (!stats) continue;
    const sent = statFile(scan, folder + SENT);
    const stamp = `${stampOf(stats)}/${sent && stampOf(sent)}`;
    const directory = listed.get(id);
    const header = directory ? { directory } : scan.cached(folder, stamp, () => readHeader(folder));
    store.addWhole({ ...header, id, path, stamp, created: asTime(id) }, async function* (facts) {
      const files = { shown: readJsonFile(path), sent: sent && quietJsonFile(folder + SENT) };
      yield (await import('./task.ts')).readTask(files, facts, path);
    });
  }
  store.finish();
}

// Cline lists the working directory of each task, but can lose tasks from that list.
function readCachedTaskList(scan: Scan, path: string): Map<string, string> {
  const stats = statFile(scan, path);
  const read = (): [string, string][] =>
    asArray(quietJsonFile(path))
      .map(asFields)
      .map(({ id, cwdOnTaskInitialization }) => [String(id), asString(cwdOnTaskInitialization) ?? '']);
  return new Map(stats && scan.cached(path, stampOf(stats), read));
}

// Roo Code describes a task in a file beside it. Failing that, the first message to the model names the directory.
function readHeader(folder: string): Partial<FoundSession> {
  const read = (name: string): unknown => quietStat(folder + name)?.isFile() && quietJsonFile(folder + name);
  const { workspace, parentTaskId } = asFields(read('history_item.json'));
  const directory = asString(workspace) ?? DIRECTORY.exec(extractProse(asFields(asArray(read(SENT))[0]).content))?.[1];
  return { directory, parent: asString(parentTaskId), isSubagent: Boolean(parentTaskId) };
}
