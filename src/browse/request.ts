import * as z from 'zod/mini';
import { mapping, optionalNumber, text } from '../contract/validation.ts';
import { searchSchema } from '../search/request.ts';

export const getSchema = mapping({ ids: z.array(text(), { error: 'must be a list of ids' }), context: optionalNumber });

export const tagsSchema = mapping({ query: z.optional(text()), limit: optionalNumber });

const { since, until, source, type } = searchSchema.shape;
const page = { limit: optionalNumber, offset: optionalNumber };

export const sessionsSchema = mapping({ since, until, source, ...page });

export const showSchema = mapping({ session: text(), type, ...page });
