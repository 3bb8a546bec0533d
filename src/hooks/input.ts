import type { Readable } from 'node:stream';
import type { Variables } from '../project/environment.ts';
import { asArray, asString, type Fields, parseFields } from '../readers/jsonl/fields.ts';

/** What a host tells a hook, under one name for all hosts. */
export interface HookInput {
  /** A folder of the project. Some hosts run hooks from their own folder. */
  project: string | undefined;
  event: string | undefined;
  session: string | undefined;
  transcript: string | undefined;
  prompt: string;
  /** The id of the subagent in which the hook fires. */
  subagent: string | undefined;
}

/** A host writes its input at once. A pipe that stays silent for this long has none. */
const SILENCE_MS = 300;
const LARGEST_INPUT = 8 * 1024 * 1024;

/** Reads the host's JSON. Input that is missing, too large or not JSON counts as empty. */
export async function readHookInput(stream: Readable & { isTTY?: boolean }, variables: Variables): Promise<HookInput> {
  const fields = (stream.isTTY ? undefined : await readObject(stream)) ?? {};
  // On Windows, Cursor writes a workspace as /c:/work/shop.
  const workspace = asString(asArray(fields.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '');
  return {
    project: workspace || asString(fields.cwd) || variables.CURSOR_PROJECT_DIR || undefined,
    event: asString(fields.hook_event_name),
    session: asString(fields.session_id ?? fields.sessionId),
    transcript: asString(fields.transcript_path),
    prompt: asString(fields.prompt) ?? '',
    subagent: asString(fields.agent_id ?? fields.agentId),
  };
}

// Stops at the end of the object, since the host may leave the pipe open.
async function readObject(stream: Readable): Promise<Fields | undefined> {
  const silence = setTimeout(() => stream.destroy(), SILENCE_MS);
  let text = '';
  try {
    for await (const chunk of stream.setEncoding('utf8')) {
      silence.refresh();
      text += chunk;
      const fields = chunk.trimEnd().endsWith('}') ? parseFields(text.trim()) : undefined;
      if (fields || text.length > LARGEST_INPUT) return fields;
    }
  } catch {
    // The pipe was silent or broken.
  } finally {
    clearTimeout(silence);
  }
  return undefined;
}
