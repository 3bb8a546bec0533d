import * as z from 'zod/mini';
import { invalid, RecallError } from '../contract/errors.ts';
import { mapping, parseShape, text } from '../contract/validation.ts';
import { searchSchema } from '../search/request.ts';
import type { RecallRequest, StepRequest } from './types.ts';

type ProtocolStep = 'explore' | 'validate' | 'select';

const ROUND_LIMIT = 10;
const MOST_SELECTED = 5;

const oneOf = <const Choice extends string>(...choices: Choice[]): z.ZodMiniEnum<{ [Key in Choice]: Key }> =>
  z.enum(choices, { error: `must be one of ${choices.join(', ')}` });

const selectionSchema = mapping({
  id: text(),
  classification: oneOf('direct', 'supporting', 'contradictory'),
  reason: text(),
  passage: z.optional(text()),
});

export const requestSchema = mapping({
  objective: text(),
  explore: z.array(searchSchema, { error: 'must be a list of 2 or 3 searches' }),
  validate: z.optional(searchSchema),
  select: z.optional(z.array(selectionSchema, { error: 'must be a list of 0 to 5 selections' })),
  coverage: z.optional(oneOf('complete', 'partial')),
});

/** After `explore`, a round can stand for the objective and the searches. */
export const laterSchema = mapping({
  round: z.optional(text()),
  ...z.partial(requestSchema).shape,
});

export const protocolError = (message: string, details?: Record<string, unknown>): RecallError =>
  new RecallError('PROTOCOL_ERROR', message, details);

/** Checks a request's shape and the protocol's bounds. The values inside each search are checked when it runs. */
export function parseRequest(value: unknown, step: ProtocolStep): StepRequest {
  const hasRound = step !== 'explore' && (value as { round?: unknown } | null)?.round != null;
  const schema: z.ZodMiniType = hasRound ? laterSchema : requestSchema;
  const request = parseShape(schema, withOneValidation(value), 'request') as StepRequest;
  const { objective, explore, validate, select } = request;
  if (objective?.trim() === '') throw invalid('objective is blank. Say in one sentence what is to be recalled.');
  if (explore && (explore.length < 2 || explore.length > 3)) {
    throw protocolError(`explore must hold 2 or 3 searches, but holds ${explore.length}.`);
  }
  const tooLong = [...(explore ?? []), validate].findIndex((search) => (search?.limit ?? 0) > ROUND_LIMIT);
  if (tooLong >= 0)
    throw protocolError(`Search ${tooLong + 1} has a limit over ${ROUND_LIMIT}. Lower it, or leave it out.`);
  if (step === 'validate' && !validate)
    throw invalid('validate is missing. Add one search: --query, or that key in JSON.');
  if (step === 'select' && !select)
    throw invalid('select is missing. Add it; an empty list reports that nothing fits.');
  checkSelections(select ?? []);
  return request;
}

// A list of one search is taken for that search; a longer one is a breach, not merely a wrong type.
function withOneValidation(value: unknown): unknown {
  const validate = (value as { validate?: unknown } | null)?.validate;
  if (!Array.isArray(validate)) return value;
  if (validate.length > 1)
    throw protocolError(`validate may hold one search, but holds ${validate.length}. Keep the best.`);
  return { ...(value as object), validate: validate[0] };
}

function checkSelections(select: NonNullable<RecallRequest['select']>): void {
  if (select.length > MOST_SELECTED) {
    throw protocolError(
      `select holds ${select.length} memories. Keep ${MOST_SELECTED}, direct and contradictory ones first.`,
    );
  }
  for (const [at, { id, reason }] of select.entries()) {
    if (select.findIndex((other) => other.id === id) < at)
      throw protocolError(`${id} is selected twice. Keep one.`, { id });
    if (!reason.trim()) throw invalid(`select[${at}].reason is blank. Say why the memory bears on the objective.`);
  }
}
