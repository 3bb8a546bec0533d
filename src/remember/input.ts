import * as z from 'zod/mini';
import { invalid, type RecallError } from '../contract/errors.ts';
import { NOTE_TYPES, type When } from '../contract/memory.ts';
import { holdsCredential } from '../text/mask.ts';

/** One note to save. */
export interface RememberInput {
  text: string;
  /** One line. Default: the opening words. */
  title?: string;
  /** `fact` (the default), `decision`, `constraint`, `preference`, `procedure` or `lesson`. */
  type?: string;
  tags?: string[];
  /** A whole number from 1 to 5, as is `confidence`. */
  importance?: number;
  confidence?: number;
  /** The files and folders that it is about, from the top of the repository. */
  paths?: string[];
  /** The ids of the memories that it replaces. */
  supersedes?: string[];
  /** Makes it a rule, which a hook gives at this step. */
  when?: When;
  /** The ids of the memories that it was learned from. */
  evidence?: string[];
  /** Saves it for this project and this person alone, outside the repository. */
  private?: boolean;
  /** Saves it for every project, in the user's own folder. */
  global?: boolean;
  /** Saves it even if it looks like a credential. */
  force?: boolean;
}

const LONGEST_VALUE = 300;
const MOST_VALUES = 30;
const HALF_A_PAIR = /\p{Surrogate}/u;

const oneLineSchema = (error: string) =>
  z.string({ error }).check(
    z.trim(),
    z.refine((text) => text.length > 0 && text.length <= LONGEST_VALUE && !/[\p{Cc}\p{Cs}]/u.test(text), { error }),
  );
const ONE_LINE = `one line of 1 to ${LONGEST_VALUE} characters`;
const LIST = `a list of at most ${MOST_VALUES} values`;
const list = z.optional(
  z.array(oneLineSchema(ONE_LINE), { error: LIST }).check(z.maxLength(MOST_VALUES, { error: LIST })),
);
const grade = z.optional(z.literal([1, 2, 3, 4, 5], { error: 'a whole number from 1 to 5' }));
const flag = z.optional(z.boolean({ error: 'true or false' }));
const WHEN = `"always", or lists of commands, paths or errors with 1 to ${MOST_VALUES} values, each ${ONE_LINE}`;
const steps = z
  .strictObject({ commands: list, paths: list, errors: list }, { error: WHEN })
  .check(z.refine((lists) => Object.values(lists).some((each) => each?.length), { error: WHEN }));

const schema = z.strictObject({
  text: z.string({ error: 'the text to remember' }).check(
    z.refine((text) => text.trim() !== '', { error: 'the text to remember, which may not be blank' }),
    z.refine((text) => !HALF_A_PAIR.test(text), { error: 'valid Unicode, without half of a surrogate pair' }),
  ),
  title: z.optional(oneLineSchema(ONE_LINE)),
  type: z.optional(
    z
      .string({ error: 'a word' })
      .check(z.trim(), z.toLowerCase())
      .check(
        z.refine((type) => NOTE_TYPES.some((known) => known === type), {
          error: `one of ${NOTE_TYPES.join(', ')}`,
        }),
      ),
  ),
  tags: list,
  importance: grade,
  confidence: grade,
  paths: list,
  supersedes: list,
  when: z.optional(z.union([z.literal('always'), steps], { error: WHEN })),
  evidence: list,
  private: flag,
  global: flag,
  force: flag,
});

/** The input of `remember`, checked. An error never repeats the text, which may hold a secret. */
export function parseInput(input: unknown): RememberInput {
  const { data, error } = schema.safeParse(input);
  if (!data) throw inputError(error.issues[0]);
  if (data.private && data.global) {
    const message = 'A private note is for this project, and a global one for all of yours. Choose one of the two.';
    throw invalid(message, { key: 'private' });
  }
  if (!data.force && holdsCredential(data)) {
    const message =
      'This looks like it holds a credential, and notes are stored in plain text. ' +
      'Say where the secret is kept instead, or pass --force to save it as it is.';
    throw invalid(message, { reason: 'credential' });
  }
  return data;
}

function inputError(issue: z.core.$ZodIssue | undefined): RecallError {
  const key = issue?.path[0];
  if (key !== undefined) {
    return invalid(`Expected ${String(key)} to be ${issue?.message}.`, { key });
  }
  const cause = issue?.code === 'unrecognized_keys' ? `Unknown key ${issue.keys.join(', ')}` : 'Expected an object';
  return invalid(`${cause}. The keys are ${Object.keys(schema.shape).join(', ')}.`);
}
