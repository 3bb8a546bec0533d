import type { Readable } from 'node:stream';
import { AGENTS } from '../agents/all.ts';
import { isSystemError, systemCodeOf } from '../contract/errors.ts';
import type { Variables } from '../project/environment.ts';
import { asString, type Fields, parseFields } from '../readers/jsonl/fields.ts';

/** What an agent tells a hook, under one name for all agents. */
export interface HookInput {
  /** A folder of the project. Some agents run hooks from their own folder. */
  project: string | undefined;
  event: string | undefined;
  session: string | undefined;
  transcript: string | undefined;
  prompt: string;
  /** The id of the subagent in which the hook fires. */
  subagent: string | undefined;
  /** The whole input, as the agent names its parts. */
  fields: Fields;
}

/** An agent writes its input at once. A pipe that stays silent for this long has none. */
const SILENCE_MS = 300;
const LARGEST_INPUT = 8 * 1024 * 1024;

/** Reads the agent's JSON. Input that is missing, too large or not JSON counts as empty. */
export async function readHookInput(stream: Readable & { isTTY?: boolean }, variables: Variables): Promise<HookInput> {
  const fields = (stream.isTTY ? undefined : await readObject(stream)) ?? {};
  // An agent can run the hooks that were set up for another, so every agent's way to name the project is tried.
  const project = AGENTS.map(({ hooks }) => hooks?.findProject?.(fields, variables)).find(Boolean);
  return {
    project: project || asString(fields.cwd) || undefined,
    event: asString(fields.hook_event_name),
    session: asString(fields.session_id ?? fields.sessionId ?? fields.conversation_id),
    transcript: asString(fields.transcript_path),
    prompt: asString(fields.prompt) ?? '',
    subagent: asString(fields.agent_id ?? fields.agentId),
    fields,
  };
}

// Stops at the end of the object, since the agent may leave the pipe open.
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
  } catch (error) {
    // The pipe was silent or broken.
    if (systemCodeOf(error) !== 'ERR_STREAM_PREMATURE_CLOSE' && !isSystemError(error)) throw error;
  } finally {
    clearTimeout(silence);
  }
  return undefined;
}
