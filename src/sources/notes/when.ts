// Reads the `when` of a note, which makes it a rule.
import type { When } from '../../contract/memory.ts';
import { isFields } from '../../readers/jsonl/fields.ts';
import type { Warn } from '../../readers/markdown/unit.ts';

type Steps = Exclude<When, 'always'>;

export const STEP_KEYS = ['commands', 'paths', 'errors'] as const;
const SPELLINGS: Record<keyof Steps, RegExp> = {
  commands: /^(?:command|cmd)s?$/i,
  paths: /^(?:path|file|folder|glob)s?$/i,
  errors: /^(?:error|failure)s?$/i,
};
const ALWAYS = /^["'“]?always["'”.]?$/i;
const GIT_STEP = /^["'“]?(?:(?:before|on|at) )?(?:git )?(commit|push|merge|rebase|tag)["'”]?$/i;
const KEY_IN_TEXT = /(?:^|[\s{,])["'“]?(commands?|paths?|errors?)["'”]?\s*:/gi;
/** A command as Markdown, a shell's prompt or a permission rule shows it. */
const DRESSED_COMMAND = /^(?:`([^`]+)`|\$ (.+)|Bash\((.+)\))$/;

const MOST_STEPS = 30;
const LONGEST_STEP = 300;
/** Matching a path takes longer with each wildcard, and a cloned repository could bring a pattern that never ends. */
const MOST_WILDCARDS = 4;

/** The steps that a `when` names. Each part that cannot be understood gives a warning, and is left out. */
export function readWhen(value: unknown, warn: Warn): When | undefined {
  if (value === undefined) return undefined;
  const steps: Steps = {};
  let isAlways = false;
  let hasWarned = false;
  function refuse(part: string, remedy: string): void {
    if (!hasWarned) warn('unclear_value', `the rule is not given at "${part.slice(0, 60)}". ${remedy}.`);
    hasWarned = true;
  }
  const forms = 'Write when: always, or when: {commands: [git commit], paths: [src/], errors: [timed out]}';

  for (const [name, given] of [value].flat().flatMap(listPairs)) {
    const key = STEP_KEYS.find((each) => SPELLINGS[each].test(name.trim()));
    if (ALWAYS.test(name)) isAlways ||= !/^(?:false|no)$/i.test(String(given));
    else if (!key) refuse(name, forms);
    else {
      for (const written of listValues(given, key)) {
        const step = key === 'commands' ? written.replace(DRESSED_COMMAND, '$1$2$3') : written;
        const remedy = findFault(step, key, steps[key]?.length ?? 0);
        if (remedy) refuse(step, remedy);
        else steps[key] = [...new Set([...(steps[key] ?? []), step])];
      }
    }
  }
  if (isAlways) return 'always';
  if (Object.keys(steps).length > 0) return steps;
  if (!hasWarned) warn('unclear_value', `\`when\` names no step, so the rule is never given. ${forms}.`);
  return undefined;
}

// A mapping comes as text if it is not valid YAML, which `paths: [*.ts]` is not.
function listPairs(value: unknown): [key: string, value: unknown][] {
  if (isFields(value)) return Object.entries(value);
  const text = typeof value === 'string' ? value.trim() : '';
  const verb = GIT_STEP.exec(text)?.[1];
  if (verb) return [['commands', `git ${verb.toLowerCase()}`]];
  const pairs = text.replace(/^\{(.*)\}$/s, '$1');
  // A key comes once. The second `error:` is a part of an error's words.
  const keys = [...pairs.matchAll(KEY_IN_TEXT)].filter(
    ([, key = ''], at, all) => all.findIndex(([, other]) => other?.[0]?.toLowerCase() === key[0]?.toLowerCase()) === at,
  );
  if (!keys[0] || /\w/.test(pairs.slice(0, keys[0].index))) return text ? [[text, true]] : [];
  return keys.map(({ 0: opening, 1: key = '', index }, at) => [
    key,
    pairs.slice(index + opening.length, keys[at + 1]?.index).replace(/(?:,| -)\s*$/, ''),
  ]);
}

function listValues(value: unknown, key: keyof Steps): string[] {
  if (typeof value === 'string') return splitValues(value.trim(), key);
  return [value ?? []].flat(2).flatMap((item) => {
    // YAML reads `[error: timed out]` as a mapping in a list.
    const texts = isFields(item) ? Object.entries(item).map((pair) => pair.join(': ')) : [String(item ?? '')];
    const values = texts.flatMap((text) => text.trim().replace(/^[“‘](.*)[”’]$/, '$1') || []);
    // Two commands in one pair of quotes would never match.
    return key === 'commands' ? values.flatMap((each) => each.split(/, +/)) : values;
  });
}

// A comma parts two values, except inside `{a,b}` and in the words of a single error.
function splitValues(text: string, key: keyof Steps): string[] {
  const inBrackets = /^\[(.*)\]$/s.exec(text)?.[1];
  const commas = key === 'errors' && !inBrackets ? /\n/ : /\n|,(?![^{}]{0,200}\})/;
  return (inBrackets ?? text)
    .split(text.startsWith('- ') ? /(?:^|\s)- / : commas)
    .flatMap((item) => item.trim().replace(/^["'“‘](.*)["'”’]$/, '$1') || []);
}

function findFault(step: string, key: keyof Steps, count: number): string | undefined {
  if (step.length > LONGEST_STEP) return `Write a step of at most ${LONGEST_STEP} characters`;
  if (count >= MOST_STEPS) return `Name at most ${MOST_STEPS} ${key}`;
  const hasTooMany = key === 'paths' && step.split(/\*+/).length > MOST_WILDCARDS + 1;
  return hasTooMany ? `Write a path with at most ${MOST_WILDCARDS} wildcards` : undefined;
}

const STEP_WORDS = { commands: 'before', paths: 'at an edit of', errors: 'after a failure with' };

/** The steps in words, as in `before "git commit", and at an edit of "src/"`. */
export function describeWhen(when: When): string {
  if (when === 'always') return 'when a session starts';
  const quoted = (steps: string[]): string => steps.map((step) => `"${step}"`).join(' or ');
  return STEP_KEYS.flatMap((key) => (when[key] ? `${STEP_WORDS[key]} ${quoted(when[key])}` : [])).join(', and ');
}
