import { spawnSync } from 'node:child_process';
import * as z from 'zod/mini';
import { recallScriptPath } from './agents/commands.ts';

const problems = z.array(z.object({ message: z.string() }));
const failure = z.object({ error: z.object({ message: z.string() }) });
const health = z.object({
  sources: z.array(z.object({ source: z.string(), count: z.number() })),
  errors: problems,
  warnings: problems,
});
const listing = z.object({ memories: z.array(z.object({ title: z.string() })) });

/** What the installed copy finds in the current project. */
export interface MemorySummary {
  total: number;
  sources: { source: string; count: number }[];
  /** The title of the newest memory. */
  newest: string | null;
  problems: string[];
}

/** Runs the installed copy, which shows that it works and warms its cache. A failure here does not undo the install. */
export function summarizeMemory(skill: string): MemorySummary {
  const counts = runRecall(skill, ['index'], health);
  if (typeof counts === 'string') return { total: 0, sources: [], newest: null, problems: [counts] };
  const total = counts.sources.reduce((sum, { count }) => sum + count, 0);
  const list = total ? runRecall(skill, ['list', '--limit', '1'], listing) : undefined;
  return {
    total,
    sources: counts.sources,
    newest: (typeof list === 'object' && list.memories[0]?.title) || null,
    problems: [...counts.errors, ...counts.warnings].map(({ message }) => message),
  };
}

// The data of one call, or why there is none.
function runRecall<T extends object>(skill: string, args: string[], schema: z.ZodMiniType<T>): T | string {
  const { stdout, stderr } = spawnSync(process.execPath, [recallScriptPath(skill), ...args, '--json'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  const answer = z.object({ data: schema }).safeParse(fromJson(stdout)).data;
  const cause = failure.safeParse(fromJson(stderr)).data?.error.message;
  return answer?.data ?? cause ?? `recall ${args[0]} gave no answer. Run ${recallScriptPath(skill)} doctor to see why.`;
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
