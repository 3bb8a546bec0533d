import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ifReadable, quietList } from '../../project/paths.ts';
import { withFile } from '../../readers/files.ts';
import { plainChunks } from '../../readers/jsonl/chunks.ts';
import { asString, parseFields } from '../../readers/jsonl/fields.ts';
import { pickFromHead, splitLines } from '../../readers/jsonl/lines.ts';
import { addMemories } from '../../readers/memory-folder.ts';
import { findLogs, type Header, type LogFolder, openFolders, placeSessions } from '../../sessions/folders.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { claudeCode } from './agent.ts';
import { findMemoryStores } from './memory.ts';
import { addPromptHistory, type TypedSessions } from './prompt-history.ts';
import { guessFullFolderName, isNamedFor, makeFolderNameTest } from './slug.ts';
import { findSubagents, readSubagentHeader } from './subagents.ts';
import { transcriptAdapter } from './transcript.ts';

/** Claude Code's transcripts, typed prompts and auto-memory. */
export function discover(scan: Scan): void {
  const { variables } = scan.environment;
  const config = agentHome(claudeCode.home, scan.environment);
  const store = new SessionStore(scan, join(config, 'projects'), 'transcript');
  const folders = findFolders(store);
  const owners = new Set(folders.flatMap(({ path }) => quietList(path)));
  for (const session of folders.flatMap((folder) => placeSessions(store, folder))) {
    const hasFolder = owners.has(session.id) && !store.omissionOf(session);
    for (const log of [session, ...(hasFolder ? findSubagents(scan, session) : [])]) {
      store.addLog(log, () => transcriptAdapter(log.id, join(session.path.slice(0, -'.jsonl'.length), 'tool-results')));
    }
  }
  const asking = runningSessions('claude-code', variables);
  store.finish(asking);
  const history = join(config, 'history.jsonl');
  const transcripts = folders.flatMap(({ sessions }) => sessions).filter(({ isSubagent }) => !isSubagent);
  let typed: TypedSessions = {};
  try {
    typed = addPromptHistory(scan, history, transcripts, asking);
  } catch (error) {
    scan.fail(history, error);
  }
  for (const memories of findMemoryStores(store, config, folders, typed)) addMemories(scan, 'claude-code', memories);
}

/** The folders under `projects/` that may hold something of this project. */
function findFolders(store: SessionStore): LogFolder<FoundSession>[] {
  const { scan } = store;
  const isUnderRoot = makeFolderNameTest(scan.project.roots);
  const chosen = readFolderNameVariable(scan);
  return openFolders(store, {
    mayBeOurs: (name) => name === chosen || isUnderRoot(name),
    findRoot: (name) => (name === chosen ? scan.project.mainRoot : findRootByFolderName(store, name)),
    findSessions: findTranscripts,
  });
}

function readFolderNameVariable({ environment: { variables } }: Scan): string | undefined {
  const name = variables.CLAUDE_CODE_PROJECT_DIR_NAME;
  return variables.CLAUDE_CONFIG_DIR && name && /^[\w-]{1,64}$/.test(name) ? name : undefined;
}

// Long names are cut and differ only in a hash, so one with the expected hash rules out the others.
function findRootByFolderName({ scan, path }: SessionStore, name: string): string | undefined {
  const isRuledOut = (expected: string): boolean => name !== expected && existsSync(join(path, expected));
  return scan.project.roots.find((root) => isNamedFor(name, root) && !isRuledOut(guessFullFolderName(root)));
}

function* findTranscripts(scan: Scan, folder: string): Generator<FoundSession> {
  // Older versions kept the logs of subagents beside those of sessions.
  const readHeader = (path: string): Header =>
    basename(path).startsWith('agent-')
      ? readSubagentHeader(path)
      : { directory: readWorkingDirectory(path, basename(folder)) };
  for (const { stats, ...log } of findLogs(scan, folder, readHeader)) {
    yield { ...log, created: log.created ?? Math.floor(stats.birthtimeMs || stats.mtimeMs) };
  }
}

const TAIL_BYTES = 256 * 1024;

/** The working directory that a transcript in the folder of this name belongs to, if it names one. */
function readWorkingDirectory(path: string, folder: string): string | undefined {
  const first = pickFromHead(path, (record) => asString(record.cwd));
  if (!first || isNamedFor(folder, first)) return first;
  return ifReadable(() => findLaterDirectory(path, folder)) ?? first;
}

// A session that changes directory is moved to the new one's folder, so only its later lines agree with the name.
function findLaterDirectory(path: string, folder: string): string | undefined {
  return withFile(path, (file, { size }) => {
    const offset = Math.max(0, size - TAIL_BYTES);
    for (const [text] of splitLines(plainChunks(file, offset, size))) {
      const record = parseFields(text ?? '');
      const directory = asString(record?.cwd) ?? asString(record?.relocatedCwd);
      if (directory && isNamedFor(folder, directory)) return directory;
    }
    return undefined;
  });
}
