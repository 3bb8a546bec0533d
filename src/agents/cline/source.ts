import { join, resolve, sep } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { ifReadable, quietStat } from '../../project/paths.ts';
import { isPresent, namesIn, quietJsonFile, readCached, readJsonFile, statFile } from '../../readers/files.ts';
import { asArray, asFields, asString, asTime, extractProse } from '../../readers/jsonl/fields.ts';
import { stampOf } from '../../readers/stamps.ts';
import type { Header } from '../../sessions/folders.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { cline } from './agent.ts';
import { findExtensionFolders } from './editors.ts';
import { readMessages } from './session.ts';
import { readTask } from './task.ts';

/** Cline's sessions, and the tasks of its earlier versions and of Roo Code. */
export function discover(scan: Scan): void {
  const { environment } = scan;
  const { CLINE_DATA_DIR: named, CLINE_SESSION_DATA_DIR: moved } = environment.variables;
  const data = named ? resolve(expandHome(named, environment)) : join(agentHome(cline.home, environment), 'data');
  const hasData = isPresent(scan, data);
  if (moved || hasData) addSessions(scan, moved ? resolve(expandHome(moved, environment)) : join(data, 'sessions'));
  for (const base of [...(hasData ? [data] : []), ...findExtensionFolders(environment)]) {
    addTasks(scan, base);
  }
}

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
  const header = readCached(scan, manifest, readManifest);
  const compacted = statFile(scan, compaction);
  const stamp = [stats, described, compacted].map((each) => each && stampOf(each)).join();
  store.addWhole({ ...header, id, path, stamp }, function* (facts) {
    const files = {
      manifest: described && readJsonFile(manifest),
      messages: readJsonFile(path),
      compaction: compacted && quietJsonFile(compaction),
    };
    yield readMessages(files, facts, path);
  });
}

function readManifest(path: string): Header {
  const manifest = ifReadable(() => asFields(readJsonFile(path)));
  if (!manifest) return { isUnreadable: true };
  return {
    directory: asString(manifest.cwd) ?? asString(manifest.workspace_root),
    created: asTime(manifest.started_at),
  };
}

const SHOWN = 'ui_messages.json';
const SENT = 'api_conversation_history.json';
const DIRECTORY = /^# Current Work(?:ing|space) Directory \(((?:\/|[A-Za-z]:).*)\) Files$/m;

/** Offers the tasks under a folder of Cline's earlier format, which Roo Code shares. */
function addTasks(scan: Scan, base: string): void {
  const store = new SessionStore(scan, join(base, 'tasks'), 'task');
  const listed = new Map(readCached(scan, join(base, 'state', 'taskHistory.json'), readTaskList));
  for (const id of namesIn(scan, store.path)) {
    const folder = store.path + sep + id + sep;
    const [path, stats] = [folder + SHOWN, statFile(scan, folder + SHOWN)];
    if (!stats) continue;
    const sent = statFile(scan, folder + SENT);
    const stamp = `${stampOf(stats)}/${sent && stampOf(sent)}`;
    const directory = listed.get(id);
    const header = directory ? { directory } : scan.cached(folder, stamp, () => readTaskHeader(folder));
    store.addWhole({ ...header, id, path, stamp, created: asTime(id) }, function* (facts) {
      const files = { shown: readJsonFile(path), sent: sent && quietJsonFile(folder + SENT) };
      yield readTask(files, facts, path);
    });
  }
  store.finish();
}

// Cline lists the working directory of each task, but can lose tasks from that list.
const readTaskList = (path: string): [task: string, directory: string][] =>
  asArray(quietJsonFile(path))
    .map(asFields)
    .map(({ id, cwdOnTaskInitialization }) => [String(id), asString(cwdOnTaskInitialization) ?? '']);

// Roo Code describes a task in a file beside it. Failing that, the first message to the model names the directory.
function readTaskHeader(folder: string): Header {
  const read = (name: string): unknown => quietStat(folder + name)?.isFile() && quietJsonFile(folder + name);
  const { workspace, parentTaskId } = asFields(read('history_item.json'));
  const directory = asString(workspace) ?? DIRECTORY.exec(extractProse(asFields(asArray(read(SENT))[0]).content))?.[1];
  return { directory, parent: asString(parentTaskId), isSubagent: Boolean(parentTaskId) };
}
