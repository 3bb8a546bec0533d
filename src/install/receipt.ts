import { isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import { RecallError } from '../contract/errors.ts';
import type { Environment } from '../project/environment.ts';
import { traceSchema } from './change.ts';
import type { Draft } from './draft.ts';

const installSchema = z.object({
  /** The project's root, or `null` for the user's own folders. */
  project: z.nullable(z.string()),
  agents: z.array(z.string()),
  hooks: z.boolean(),
  traces: z.array(traceSchema),
});

const receiptSchema = z.object({
  format: z.literal(1),
  installs: z.array(installSchema),
  /** The folders that were not there before. */
  folders: z.array(z.string()),
});

export type Install = z.infer<typeof installSchema>;
export type Receipt = z.infer<typeof receiptSchema>;

/** One receipt covers every install. It is never kept in a repository, where a stranger could choose what is removed. */
export function receiptPath({ variables: { XDG_STATE_HOME: named }, home }: Environment): string {
  return join(named && isAbsolute(named) ? named : join(home, '.local', 'state'), 'memory-recall', 'install.json');
}

export function readReceipt(draft: Draft, environment: Environment): Receipt {
  const path = receiptPath(environment);
  const text = draft.readText(path);
  if (text === undefined) return { format: 1, installs: [], folders: [] };
  try {
    return receiptSchema.parse(JSON.parse(text));
  } catch {
    const message = `The receipt ${path} is damaged or comes from a later version. Nothing was changed. Use the latest memory-recall, or delete the receipt and remove the installed files by hand.`;
    throw new RecallError('VALIDATION_ERROR', message, { path });
  }
}

/** The receipt goes with the last install. Parsing puts its keys in one order, so that a repeat changes nothing. */
export function writeReceipt(draft: Draft, environment: Environment, receipt: Receipt): void {
  const text = `${JSON.stringify(receiptSchema.parse(receipt), null, 2)}\n`;
  draft.write(receiptPath(environment), receipt.installs.length ? text : undefined);
}
