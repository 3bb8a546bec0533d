import * as z from 'zod/mini';

/** One item that a list in a JSON file is to hold. `keys` lead from the top of the file to the list. */
export interface ListItem {
  keys: string[];
  item: unknown;
}

/** What the installer wants of one file or folder. */
export type Change = { path: string; purpose: string } & (
  | { kind: 'skill'; files: Map<string, Buffer> }
  | { kind: 'file'; content: string }
  | { kind: 'json'; items: ListItem[]; seed?: string }
  | { kind: 'line'; line: string }
  | { kind: 'personal' }
);

export type ChangeOf<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>;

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

export const traceSchema = z.discriminatedUnion('kind', [
  z.object({ ...common, kind: z.literal('skill'), files: z.array(z.string()) }),
  z.object({ ...common, kind: z.literal('file'), hash: z.string() }),
  z.object({ ...shared, kind: z.literal('json'), additions: z.array(addition), seed: z.string() }),
  z.object({ ...shared, kind: z.literal('line'), added: z.string() }),
  z.object({ ...shared, kind: z.literal('personal'), added: z.string(), replaced: z.optional(z.string()) }),
]);

/** What a change really did, which is all that is needed to take it back. It holds none of the user's settings. */
export type Trace = z.infer<typeof traceSchema>;
export type TraceOf<Kind extends Trace['kind']> = Extract<Trace, { kind: Kind }>;
export type Addition = z.infer<typeof addition>;

export { INSTALLER_MARK as MARK } from '../contract/marks.ts';
