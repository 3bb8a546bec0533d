// Gives each standing rule at its step. It runs around every command and edit, so it opens no index before a failure.
import { resolve } from 'node:path';
import type { RecallOptions } from '../project/environment.ts';
import { realPath, relativePath } from '../project/paths.ts';
import { type Project, rootAround } from '../project/project.ts';
import { openRulebook, type Rule, type Rulebook } from '../rules/active.ts';
import { BRIEF_RULE_BYTES, HOLD_LINE, ruleLines, STEP_RULE_BYTES } from '../rules/lines.ts';
import { holdsPath, testCommands, testOutput } from '../rules/match.ts';
import { Given } from './given.ts';
import type { HookInput } from './input.ts';
import { isLikely, readStep, type Step } from './step.ts';

interface Cue {
  lines: string[];
  /** The command is not to run this time, since the model would read the lines only after it had. */
  holds: boolean;
}

const NOTHING: Cue = { lines: [], holds: false };

/** What the agent should read at this step, and has not been given yet. */
export async function cue(input: HookInput, options: RecallOptions): Promise<Cue> {
  const step = readStep(input);
  if (!step && !isCompaction(input)) return NOTHING;
  const rulebook = await openRulebook(options);
  const given = new Given(rulebook.cacheFolders, input);
  if (!step) {
    given.forget();
    return NOTHING;
  }
  // A command is parsed only for a rule that is still to be given.
  const rules = rulebook.rules.filter((rule) => step.kind !== 'command' || !given.has(keyOf(rule)));
  const named = await findNamed({ ...rulebook, rules }, step, input);
  const claims = named.map((rule) => ({ rule, claim: given.claim(keyOf(rule)) }));
  const due = claims.flatMap(({ rule, claim }) => (claim === 'again' ? [] : rule));
  const lines = ruleLines(due, STEP_RULE_BYTES);
  // A rule that names a failure says what to do about it already.
  if (step.kind === 'failure' && claims.length === 0 && isLikely(step)) {
    // Only here may a hook around tools open the index.
    const { remindAfterFailure } = await import('./earlier-failure.ts');
    const reminder = await remindAfterFailure(step, input, options);
    return reminder ? { lines: [reminder], holds: false } : NOTHING;
  }
  // Without a saved mark, the command would be held each time that it is tried.
  const holds =
    step.kind === 'command' &&
    claims.some(({ claim }) => claim === 'first') &&
    given.claimHold(step.command) === 'first';
  return { lines: holds ? [HOLD_LINE, ...lines] : lines, holds };
}

// A rule that was edited is given anew.
const keyOf = ({ id, text }: Rule): string => `${id} ${text}`;

const isCompaction = ({ event = '', fields }: HookInput): boolean =>
  /compact/i.test(event) || fields.source === 'compact';

async function findNamed({ rules, project }: Rulebook, step: Step, input: HookInput): Promise<Rule[]> {
  const key = ({ command: 'commands', edit: 'paths', failure: 'errors' } as const)[step.kind];
  const stepsOf = ({ when }: Rule): string[] => (when === 'always' ? [] : (when[key] ?? []));
  const possible = rules.filter((rule) => stepsOf(rule).length > 0);
  if (possible.length === 0) return [];
  if (step.kind === 'edit') {
    const files = step.paths.flatMap((path) => placeInProject(project, resolve(input.project ?? project.root, path)));
    return possible.filter((rule) => files.some((file) => holdsPath(stepsOf(rule), file)));
  }
  const isMet =
    step.kind === 'command' ? await testCommands(step.command, possible.flatMap(stepsOf)) : testOutput(step.output);
  return possible.filter((rule) => stepsOf(rule).some(isMet));
}

// A file's path from the top of its worktree, if it is the project's.
function placeInProject(project: Project, path: string): string[] {
  const real = realPath(path);
  const root = rootAround(project, real);
  return root && root !== real ? [relativePath(root, real)] : [];
}

/** The lines of the `always` rules, for the brief. After a compaction, the other rules become due again. */
export async function startSession(options: RecallOptions, input?: HookInput): Promise<string[]> {
  const { rules, cacheFolders } = await openRulebook(options, { looksAgain: true });
  if (input) {
    const given = new Given(cacheFolders, input);
    if (isCompaction(input) || input.fields.source === 'clear') given.forget();
    given.removeOld();
  }
  return ruleLines(
    rules.filter(({ when }) => when === 'always'),
    BRIEF_RULE_BYTES,
  );
}
