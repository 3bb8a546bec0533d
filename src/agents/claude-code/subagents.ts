// The logs of a session's subagents.
import { basename, join } from 'node:path';
import { namesIn } from '../../readers/files.ts';
import { asFields, asString, asTime, extractProse, type Fields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { isRecallWorker } from '../../sessions/earlier-recalls.ts';
import { findLogs, type Header } from '../../sessions/folders.ts';
import type { FoundSession } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';

/** Claude Code does its own chores in subagents too, and puts the chore in the name, as in `agent-acompact-1f`. */
const CHORE = /^agent-a(?:compact|prompt_suggestion|side_question)-/;

/** What a subagent's log says of it. One with no `parent` is not read. */
export const readSubagentHeader = (path: string): Header => ({
  ...(CHORE.test(basename(path)) ? {} : pickFromHead(path, pickHeader)),
  isSubagent: true,
});

// A recall worker is told here, or its growing log would have the asking session read anew at each of its steps.
function pickHeader({ type, sessionId, timestamp, cwd, message }: Fields): Header | undefined {
  if (type !== 'user' && type !== 'assistant') return undefined;
  const task = extractProse(asFields(message).content);
  if (task === 'Warmup' || isRecallWorker({ task })) return {};
  return { parent: asString(sessionId) ?? '', created: asTime(timestamp), directory: asString(cwd) };
}

/** The subagents in a session's own folder, and those of its workflows. */
export function findSubagents(scan: Scan, { id, path, directory }: FoundSession): FoundSession[] {
  const top = join(path.slice(0, -'.jsonl'.length), 'subagents');
  const workflows = namesIn(scan, top).includes('workflows') ? namesIn(scan, join(top, 'workflows')) : [];
  return [top, ...workflows.map((name) => join(top, 'workflows', name))]
    .flatMap((folder) => [...findLogs(scan, folder, readSubagentHeader)])
    .filter((log) => log.parent !== undefined && log.id.startsWith('agent-'))
    .map((log) => ({ ...log, parent: id, directory: log.directory ?? directory }));
}
