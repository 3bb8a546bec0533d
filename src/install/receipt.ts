// The record of what the installer did. Every release must open the receipts of the releases before it.

import { join } from 'node:path';
import * as z from 'zod/mini';
import { RecallError } from '../contract/errors.ts';
import { type Environment, stateHome } from '../project/environment.ts';
import { parseFields } from '../readers/jsonl/fields.ts';
import type { Draft } from './draft.ts';

const common = { path: z.string(), purpose: z.string() };
// What a shared file held if it was blank, or `null` if it was not there.
const shared = { ...common, blank: z.optional(z.nullable(z.string())) };

const addition = z.object({
  keys: z.array(z.string()),
  item: z.unknown(),
  /** How many of the keys were there already. */
  depth: z.int(),
  /** The white space before the closing bracket of the list or object that took the addition. */
  gap: z.string(),
});

const traceSchema = z.discriminatedUnion('kind', [
  z.object({ ...common, kind: z.literal('skill'), files: z.array(z.string()) }),
  z.object({ ...common, kind: z.literal('file'), hash: z.string() }),
  z.object({ ...shared, kind: z.literal('json'), additions: z.array(addition), seed: z.string() }),
  z.object({ ...shared, kind: z.literal('line'), added: z.optional(z.string()) }),
  z.object({ ...shared, kind: z.literal('personal'), added: z.string(), replaced: z.optional(z.string()) }),
]);

/** What a change really did, which is all that is needed to take it back. It holds none of the user's settings. */
export type Trace = z.infer<typeof traceSchema>;
export type TraceOf<Kind extends Trace['kind']> = Extract<Trace, { kind: Kind }>;
export type Addition = z.infer<typeof addition>;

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
  /** The files in which keeping history was seen to, and the agents for which it was declined. Only a flag overrides it. */
  historySettled: z.optional(z.array(z.string())),
});

export type Install = z.infer<typeof installSchema>;
export type Receipt = z.infer<typeof receiptSchema>;

/** One receipt covers every install. It is never kept in a repository, where a stranger could choose what is removed. */
export function receiptPath(environment: Environment): string {
  return join(stateHome(environment), 'memory-recall', 'install.json');
}

export function readReceipt(draft: Draft, environment: Environment): Receipt {
  const path = receiptPath(environment);
  const text = draft.readText(path);
  if (text === undefined) return { format: 1, installs: [], folders: [] };
  const receipt = receiptSchema.safeParse(parseFields(text)).data;
  if (receipt) return receipt;
  const message = `The receipt ${path} is damaged or comes from a later version. Nothing was changed. Use the latest memory-recall, or delete the receipt and run this again.`;
  throw new RecallError('VALIDATION_ERROR', message, { path });
}

/** An empty receipt is removed. Parsing puts its keys in one order, so that a repeat changes nothing. */
export function writeReceipt(draft: Draft, environment: Environment, receipt: Receipt): void {
  const text = `${JSON.stringify(receiptSchema.parse(receipt), null, 2)}\n`;
  draft.write(receiptPath(environment), receipt.installs.length || receipt.historySettled ? text : undefined);
}
