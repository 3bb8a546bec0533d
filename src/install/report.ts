// What the user is shown: the plan before, and after an install the memory that it finds.

import { sep } from 'node:path';
import { execaSync } from 'execa';
import * as z from 'zod/mini';
import { findAgent } from '../agents/all.ts';
import { commandOf } from '../project/own-commands.ts';
import { parseFields } from '../readers/jsonl/fields.ts';
import { inert, oneLine } from '../text/display.ts';
import type { PlanStep } from './plan.ts';
import type { InstallPlan } from './plan-install.ts';
import type { UninstallPlan } from './plan-uninstall.ts';
import { recallScriptPath } from './set-up.ts';

const paragraphs = (...parts: string[]): string => inert(parts.filter(Boolean).join('\n\n'));
const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

function stepTable(steps: PlanStep[], home: string): string {
  const names = steps.map(({ path }) => (path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path));
  const width = Math.max(...names.map((name) => name.length));
  return steps
    .map(({ action, purpose }, at) => `  ${action.padEnd(6)}  ${names[at]?.padEnd(width)}  ${purpose}`)
    .join('\n');
}

function describeSharing({ stores, personal }: InstallPlan): string {
  return [
    'Any agent with the skill can then recall these for the project that it works in, and send what it reads to its model:',
    "  the repository's notes, decision records, documents and commits, your global notes, and happy-memory",
    ...stores.map(({ agent, holds }) => `  ${agent}'s ${holds}`),
    `Personal memories are ${personal ? 'included' : 'left out unless you opt in (--personal)'}. To leave out a store, set sources: {NAME: false} in the settings.`,
  ].join('\n');
}

export const installPlanText = (plan: InstallPlan, home: string): string =>
  paragraphs(
    `Agents: ${plan.agents.join(', ') || 'none'}`,
    stepTable(plan.steps, home),
    describeSharing(plan),
    bullets(plan.notes),
  );

export const shortPlanText = ({ steps, notes }: UninstallPlan, home: string): string =>
  paragraphs(stepTable(steps, home), bullets(notes));

const problems = z.array(z.object({ message: z.string() }));
const failure = z.object({ error: z.object({ message: z.string() }) });
const health = z.object({
  sources: z.array(z.object({ source: z.string(), count: z.number() })),
  errors: problems,
  warnings: problems,
});
const listing = z.object({ memories: z.array(z.object({ title: z.string() })) });

/** What the installed copy finds in the current project. */
interface MemorySummary {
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
  const { stdout, stderr } = execaSync(process.execPath, [recallScriptPath(skill), ...args, '--json'], {
    reject: false,
  });
  const answer = z.object({ data: schema }).safeParse(parseFields(stdout ?? '')).data;
  const cause = failure.safeParse(parseFields(stderr ?? '')).data?.error.message;
  return (
    answer?.data ?? cause ?? `recall ${args[0]} gave no answer. To see why, run: ${commandOf('recall', skill)} doctor`
  );
}

/** The question to try first: about the newest memory if there is one, and otherwise one that makes a memory. */
export function firstQuestion({ newest, total }: MemorySummary): string {
  if (newest) return `Recall what we know about: ${oneLine(newest)}`;
  return total ? 'Recall what we last worked on in this project' : 'Remember that we run the tests before every commit';
}

/** The question that starts a review of habits, if some agent has history here to learn from. */
export const reviewQuestion = ({ sources }: MemorySummary): string | null =>
  sources.some(({ source, count }) => count && findAgent(source)) ? 'What do I keep telling you?' : null;

export function summaryText(memory: MemorySummary, skill: string): string {
  const counts = memory.sources.map(({ source, count }) => `${source} ${count}`).join(', ');
  const review = reviewQuestion(memory);
  const none = memory.problems.length ? 'No memory could be read here.' : 'No memory was found for this folder yet.';
  return paragraphs(
    `Installed. ${memory.total ? `Memories found for this project: ${memory.total} (${counts}).` : none}`,
    bullets(memory.problems),
    `Start a new session of your agent and say:\n  ${firstQuestion(memory)}`,
    `To see every place that is searched:\n  ${commandOf('recall', skill)} doctor`,
    `To take it all back:\n  ${commandOf('memory-recall', skill)} uninstall`,
    review
      ? `To stop repeating yourself, ask your agent this. It proposes rules, and saves those that you approve:\n  ${review}`
      : '',
  );
}
