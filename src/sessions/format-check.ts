// Tells a session whose format has changed from one in which nothing has been said yet.
import type { Warning } from '../contract/memory.ts';
import { asArray, asFields, asString, extractTexts } from '../readers/jsonl/fields.ts';
import type { Batch } from '../sources/source.ts';
import { BARE_PROMPT, type Step } from './events.ts';
import { readSession, type SessionFacts } from './session.ts';

/** A session may start with a few steps that say nothing. More than this many show that its words were missed. */
const MOST_WORDLESS = 4;
const WORDLESS_BLOCK = /image|document|thinking|tool/;

/** `place` names a part of the file, where only that is not understood. */
export function unknownFormatWarning(path: string, place = path): Warning {
  const message = `No message in ${place} is understood. Its agent may have changed its format: update memory-recall.`;
  return { code: 'format_unknown', message, path };
}

/** Whether a message's content is missing, or has neither prose nor a block that is known to hold none. */
export function isUnknownContent(content: unknown): boolean {
  if (extractTexts(content).length > 0 || (Array.isArray(content) && content.length === 0)) return false;
  return !asArray(content).some((block) => WORDLESS_BLOCK.test(asString(asFields(block).type) ?? ''));
}

/** Watches the steps of a session until the first word that anyone says. */
export class FormatCheck {
  hasWords: boolean;
  private steps = 0;
  private unknownSteps = 0;
  /** A slash command can set the agent to work, and then tool calls without a word are no surprise. */
  private hasBarePrompt = false;
  /** The tool calls and blank messages. Commands that a person typed count once. */
  private readonly wordless = new Set<string | undefined>();

  constructor(hasWords = false) {
    this.hasWords = hasWords;
  }

  /** Takes the next step, or nothing for a record that is not understood. */
  add(step: Step | undefined): void {
    if (this.hasWords) return;
    this.steps++;
    if (!step || step.events.some(({ type }) => type === 'unknown')) this.unknownSteps++;
    for (const event of step?.events ?? []) {
      if (event === BARE_PROMPT) this.hasBarePrompt = true;
      else if (event.type === 'call') this.wordless.add(event.call);
      else if (event.type === 'prompt' || event.type === 'reply' || event.type === 'summary') {
        if (event.text.trim()) this.hasWords = true;
        else this.wordless.add(event.id);
      }
    }
  }

  warnings(path: string): Warning[] {
    const unexplained = this.unknownSteps + (this.hasBarePrompt ? 0 : this.wordless.size);
    const isUnknown = !this.hasWords && (this.unknownSteps > this.steps / 2 || unexplained > MOST_WORDLESS);
    return isUnknown ? [unknownFormatWarning(path)] : [];
  }
}

/** Like `readSession`, with a warning if no message in the file at `path` is understood. */
export function readCheckedSession(
  path: string,
  facts: SessionFacts,
  steps: (Step & { line?: number })[],
  check = new FormatCheck(),
): Batch {
  for (const step of steps) check.add(step);
  return { ...readSession(facts, steps), warnings: check.warnings(path) };
}
