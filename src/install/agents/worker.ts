import { stringify } from 'yaml';
import { type Change, MARK } from '../change.ts';

export const WORKER_NAME = 'recall-worker';
export const WORKER_PURPOSE = `the ${WORKER_NAME} agent`;
export const WORKER_DESCRIPTION = 'The recall worker of the memory-recall skill. Start it only as that skill directs.';
export const WORKER_PROMPT =
  "You are the recall worker. Your task gives an objective, a repository root and the skill's folder. " +
  'Read references/worker.md in that folder and follow it exactly. Never delegate, and never write a file.';

/** The worker as a Markdown agent file, with the frontmatter that its host wants beside the description. */
export function workerFile(path: string, fields: Record<string, unknown>, purpose = WORKER_PURPOSE): Change {
  const frontmatter = stringify({ description: WORKER_DESCRIPTION, ...fields }, { lineWidth: 0 });
  return { kind: 'file', path, purpose, content: `---\n${frontmatter}# ${MARK}\n---\n${WORKER_PROMPT}\n` };
}
