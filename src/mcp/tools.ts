import * as z from 'zod/mini';
import { getSchema, sessionsSchema, showSchema, tagsSchema } from '../browse/request.ts';
import { parseShape } from '../contract/validation.ts';
import { get, tags } from '../operations/browse.ts';
import { explore, select, validate } from '../operations/rounds.ts';
import { search } from '../operations/search.ts';
import { sessions, show } from '../operations/sessions.ts';
import type { RecallOptions } from '../project/environment.ts';
import { requestSchema } from '../protocol/request.ts';
import type { RecallRequest } from '../protocol/types.ts';
import { memoriesText, tagsText } from '../render/browse.ts';
import { reportText } from '../render/report.ts';
import { searchText } from '../render/results.ts';
import { roundText } from '../render/round.ts';
import { sessionsText, showText } from '../render/sessions.ts';
import { PLAIN, type Style } from '../render/style.ts';
import { searchSchema } from '../search/request.ts';

export interface McpTool {
  name: string;
  description: string;
  schema: z.ZodMiniType;
  /** Gives the command's `data` and its text form. The operation checks the input. */
  run(input: unknown, options: RecallOptions): Promise<{ data: object; text: string }>;
}

const reply = <T extends object>(data: T, asText: (data: T) => string): { data: T; text: string } => ({
  data,
  text: asText(data),
});

const runWith =
  <Input, Data extends object>(
    operation: (input: Input, options: RecallOptions) => Promise<Data>,
    asText: (data: Data, style: Style) => string,
  ): McpTool['run'] =>
  async (input, options) =>
    reply(await operation(input as Input, options), (data) => asText(data, PLAIN));

export const TOOLS: McpTool[] = [
  {
    name: 'explore',
    description:
      "Step 1 of a recall. Give an objective and 2 or 3 searches of the project's memory; get merged candidates.",
    schema: requestSchema,
    run: async (input, options) =>
      reply(await explore(input as RecallRequest, { ...options, render: roundText }), roundText),
  },
  {
    name: 'validate',
    description:
      'Step 2, only if evidence is absent, incomplete or conflicting. Send the same request with one search under "validate".',
    schema: z.required(requestSchema, { validate: true }),
    run: async (input, options) =>
      reply(await validate(input as RecallRequest, { ...options, render: roundText }), roundText),
  },
  {
    name: 'select',
    description: 'Step 3. Send the same request with 0 to 5 candidates under "select". Hand back the report unchanged.',
    schema: z.required(requestSchema, { select: true }),
    run: runWith(select, reportText),
  },
  {
    name: 'search',
    description:
      'One search of the project\'s notes, decision records, and coding agents\' memory and history. Any word may match. With session (an id or "latest"), since or until, the query may be left out.',
    schema: searchSchema,
    async run(input, options) {
      const given = parseShape(searchSchema, input, 'search');
      return reply(await search(given, options), (data) => searchText(data, given, PLAIN));
    },
  },
  {
    name: 'get',
    description: 'Memories by id, whole. "context" adds that many neighbours on either side in the session or file.',
    schema: getSchema,
    run: runWith(get, memoriesText),
  },
  {
    name: 'tags',
    description: 'The tags in use, or those that hold "query".',
    schema: tagsSchema,
    run: runWith(tags, tagsText),
  },
  {
    name: 'sessions',
    description: "The project's past sessions, newest first: date, agent, subject, files and commits.",
    schema: sessionsSchema,
    run: runWith(sessions, sessionsText),
  },
  {
    name: 'show',
    description: 'One session in order, a page at a time. "session" is its id, the start of its id, or "latest".',
    schema: showSchema,
    run: runWith(show, showText),
  },
];
