import * as z from 'zod/mini';
import { mapping, optionalNumber, text } from '../contract/validation.ts';

export const getSchema = mapping({ ids: z.array(text(), { error: 'must be a list of ids' }), context: optionalNumber });

export const tagsSchema = mapping({ query: z.optional(text()), limit: optionalNumber });
