// The reminder after a failure that an earlier session also met and got past.
import { REMINDER_OPENING } from '../contract/marks.ts';
import { type Corpus, VISIBLE } from '../index/corpus.ts';
import { type Index, withIndex } from '../memory/open.ts';
import type { RecallOptions } from '../project/environment.ts';
import { findSolved, isWorkUnderWay, type Solved } from '../search/failures.ts';
import type { RowTest } from '../search/types.ts';
import { onlyLooks } from '../sessions/commands.ts';
import { extractFailures, holdsFailure } from '../sessions/failure.ts';
import { endOf, findSymptoms, isOfTest, type Symptom } from '../sessions/symptoms.ts';
import { oneLine, plural } from '../text/display.ts';
import { mask } from '../text/mask.ts';
import { Given } from './given.ts';
import type { HookInput } from './input.ts';
import { type Failure, isLikely } from './step.ts';

/** How long a failure may be held up by indexing. What is read is kept, and later calls go on from there. */
const READING_MS = 100;
const LONGEST_PASTE = 50_000;
const MOST_SYMPTOMS = 30;
const QUOTED_CHARACTERS = 200;

/** The reminder for a command's failure. The index is opened only if the output has a symptom. */
export async function remindAfterFailure(
  failure: Failure,
  input: HookInput,
  options: RecallOptions,
): Promise<string | undefined> {
  const symptoms = listSymptoms(failure);
  if (!symptoms.length) return undefined;
  const hook = { session: input.session, transcript: input.transcript };
  return withIndex({ ...options, maxIndexingMs: READING_MS, hook }, (index) =>
    remindOnce(findWorthRecalling(index.corpus, symptoms), index, input),
  );
}

/** The reminder for a failure in a prompt. A person pastes one to have it explained, so a test's verdict counts too. */
export function remindOfPaste(index: Index, prompt: string, input: HookInput): string | undefined {
  const pasted = prompt.slice(0, LONGEST_PASTE);
  return remindOnce(holdsFailure(pasted) ? listSolved(index.corpus, findSymptoms(mask(pasted))) : [], index, input);
}

/** The symptoms in those parts of a command's output that the index would keep, apart from the verdicts of tests. */
export function listSymptoms(failure: Failure): Symptom[] {
  const { command, output: text } = failure;
  const spans = extractFailures({ text, hasFailed: isLikely(failure), onlyLooks: onlyLooks(command) });
  return findSymptoms(mask(spans.join('\n'))).filter((symptom) => !isOfTest(symptom));
}

/** The symptoms that earlier sessions got past, and that do not only show that work is under way. */
export const findWorthRecalling = (corpus: Corpus, symptoms: Symptom[], isEarlier?: RowTest): Solved[] =>
  listSolved(corpus, symptoms, isEarlier).filter((solved) => !isWorkUnderWay(corpus, solved));

const listSolved = (
  corpus: Corpus,
  symptoms: Symptom[],
  isEarlier: RowTest = (row) => corpus.visibility[row] === VISIBLE,
): Solved[] => symptoms.slice(0, MOST_SYMPTOMS).flatMap((symptom) => findSolved(corpus, symptom, isEarlier) ?? []);

// One failure has several symptoms, so all are marked.
function remindOnce(known: Solved[], { cacheFolders }: Index, input: HookInput): string | undefined {
  const given = new Given(cacheFolders, input);
  const due = known.filter(({ symptom }) => given.claim(`failure ${symptom.signature}`) !== 'again');
  const first = due.find(({ symptom }) => !isOfTest(symptom)) ?? due[0];
  return first && reminderText(first);
}

// It holds counts and a line of the present output, and no stored text, because it goes straight to the primary agent.
function reminderText({ symptom, met, solved }: Solved): string {
  // The line cannot close the element around a hook's text, and is safe in a worker's command.
  const line = oneLine(
    endOf(symptom, QUOTED_CHARACTERS)
      .replace(/["`]/g, "'")
      .replace(/[<>$%!]/g, ' ')
      .replaceAll('\\', '/'),
  );
  const counts = `${plural(met, 'earlier session')} met this failure, and ${solved} got past it`;
  return `${REMINDER_OPENING} ${counts}. Before you diagnose it, use the memory-recall skill with this objective: Find what explained or ended this error: ${line}`;
}
