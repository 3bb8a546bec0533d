// What only several sessions together can show: a preamble that a wrapper puts before each prompt, and a program that
// starts sessions from a template. Each session leaves a sketch in the cache, which holds hashes and no text.
import { ROLE_LENGTHS, type Role } from '../contract/roles.ts';
import { parseFields } from '../readers/jsonl/fields.ts';
import type { Entry } from '../sources/source.ts';
import { hashText } from '../text/hash.ts';
import { holdsFailure } from './typed-words.ts';

/** How a session was prompted. */
export interface Sketch {
  /** The lines of its first prompt, if that is long enough to have a preamble. */
  lines: number[];
  /** How many of them were taken to recur when it was read. */
  recurring: number;
  /** The first and the last words of its first prompt. They are missing if a person's words follow a preamble. */
  ends: number[];
  /** The position of its first prompt. */
  position: number | undefined;
  /** It has a second prompt, or it changed a file or made a commit. */
  isWork?: true;
  /** Its first prompt holds a whole conversation. */
  quotesConversation: boolean;
  /** Its last reply is JSON, which only a program asks for. */
  answersInJson?: boolean;
}

/** Words count as coming back once so many sessions have them. */
const FEWEST_SESSIONS = 3;
/** People repeat shorter openings themselves. */
const SHORTEST_PREAMBLE = 100;
const MOST_LINES = 300;
const END_WORDS = 8;
const FEWEST_WORDS = 4;
/** What a program fills in after its preamble: code, a diff, or labelled fields other than a person's request. */
const FILLED_IN = /^(?:```|diff |[+-]{3} |(?!user|task|request|message|prompt)[\w #]{1,20}: )/im;
const SPEAKER =
  /^[\W_]{0,6}(?:(user|human)|assistant|claude|ai|agent)[*\]]{0,2}[:>\]]|"role": ?"(?:(user)|assistant)"/gim;

export const promptRole = (text: string): Role => (text.length > ROLE_LENGTHS.longestPrompt ? 'paste' : 'prompt');

// A template is filled in with paths, numbers and ids, so those are left out.
const fixedWords = (text: string): string[] => text.split(/\s+/).filter((word) => word && !/[\d/\\]/.test(word));

// Each line with the blank ones after it. The last one holds all the rest.
function splitLines(text: string): string[] {
  const lines = text.split(/(?<=\n)(?=[ \t]{0,40}\S)/, MOST_LINES);
  const rest = text.slice(lines.join('').length);
  return rest ? [...lines, rest] : lines;
}

const hashLine = (line: string): number => hashText(fixedWords(line).join(' ')) % 2 ** 32;

/** The hashes by which a prompt is compared with others. */
const hashLines = (prompt: string): number[] =>
  prompt.length > SHORTEST_PREAMBLE ? splitLines(prompt).map(hashLine) : [];

/** The first prompts of a project's sessions. */
export class Openings {
  /** By their first line. The copies of a prompt, in a fork or said again whole, count once. */
  private readonly groups = new Map<number | undefined, Map<string, number[]>>();

  constructor(sketches: Iterable<Sketch | undefined>) {
    for (const sketch of sketches) {
      if (!sketch || sketch.lines.length < 2) continue;
      const [first] = sketch.lines;
      this.groups.set(first, (this.groups.get(first) ?? new Map()).set(sketch.lines.join(), sketch.lines));
    }
  }

  /**
   * How many of a prompt's first lines come back before other words. A third of the prompts that begin alike must share them,
   * since a few will also go on alike by chance.
   */
  countRecurring(lines: number[]): number {
    let alike = [...(this.groups.get(lines[0])?.values() ?? [])];
    const needed = Math.max(FEWEST_SESSIONS, alike.length / 3);
    for (const [at, line] of lines.entries()) {
      alike = alike.filter((other) => other[at] === line && other.length > at + 1);
      if (alike.length < needed) return at;
    }
    return lines.length;
  }

  /** What the person said in a new prompt. */
  withoutPreamble(prompt: string): string {
    const lines = hashLines(prompt);
    return withoutRecurring(prompt, { lines, recurring: this.countRecurring(lines) });
  }
}

/** A prompt without the lines that recur, if it starts with them and they are a preamble. */
function withoutRecurring(prompt: string, { lines, recurring }: Pick<Sketch, 'lines' | 'recurring'>): string {
  const opening = recurring ? splitLines(prompt).slice(0, recurring) : [];
  const preamble = opening.join('');
  const recurs = opening.length === recurring && opening.every((line, at) => hashLine(line) === lines[at]);
  return recurs && preamble.length >= SHORTEST_PREAMBLE && isProse(preamble) ? prompt.slice(preamble.length) : prompt;
}

// An error, a log or code that a person pastes again and again is the point of their prompts.
function isProse(text: string): boolean {
  const words = text.split(/\s+/).filter((word) => /[\p{L}\d]/u.test(word));
  const plain = words.filter((word) => /^[("*]{0,2}[\p{L}'’，。、-]+[)"*,.:!?]{0,3}$/u.test(word));
  const isCode = /^(?:```|[$❯] |diff --git )/.test(text) || (text.match(/[;{}]$/gm) ?? []).length > 2;
  return plain.length > words.length * 0.7 && !isCode && !holdsFailure(text);
}

/** Takes the entries of a session in order. It gives each without a preamble, and keeps the session's sketch. */
export class Sketcher {
  sketch: Sketch | undefined;
  private readonly openings: Openings;

  constructor(openings: Openings, earlier: Sketch | undefined) {
    this.openings = openings;
    this.sketch = earlier && { ...earlier };
  }

  take(entry: Entry): Entry {
    const isPrompt = entry.kind === 'turn' && entry.type === 'user';
    if (isPrompt) this.sketch ??= this.begin(entry);
    const { sketch } = this;
    if (!sketch) return entry;
    const isLaterPrompt = isPrompt && entry.position !== sketch.position;
    if (isLaterPrompt || entry.files?.length || entry.madeCommits?.length) sketch.isWork = true;
    if (entry.role === 'reply') sketch.answersInJson = isJson(entry.content);
    if (!isPrompt || !sketch.recurring) return entry;
    const content = withoutRecurring(entry.content, sketch).trim() || entry.content;
    return { ...entry, content, role: promptRole(content) };
  }

  private begin({ content, position }: Entry): Sketch {
    const lines = hashLines(content);
    const recurring = this.openings.countRecurring(lines);
    const rest = withoutRecurring(content, { lines, recurring });
    const words = fixedWords(content);
    const isPersons = rest !== content && promptRole(rest) === 'prompt' && !FILLED_IN.test(rest);
    const ends = isPersons || words.length < FEWEST_WORDS ? [] : [words.slice(0, END_WORDS), words.slice(-END_WORDS)];
    return {
      lines,
      recurring,
      ends: [...new Set(ends.map((end) => hashLine(end.join(' '))))],
      position,
      quotesConversation: holdsConversation(content),
    };
  }
}

const isJson = (reply: string): boolean => parseFields(reply.replace(/^```(?:json)?\n|\n```$/g, '')) !== undefined;

// Both sides speak, and more than once.
function holdsConversation(prompt: string): boolean {
  const speakers = [...prompt.matchAll(SPEAKER)];
  const byPerson = speakers.filter(([, label, role]) => label ?? role).length;
  return byPerson >= 2 && speakers.length - byPerson >= 2;
}

/** What is known of a session that has been read. */
interface Prompted {
  sketch?: Sketch | undefined;
  isHeadless?: boolean | undefined;
}

/**
 * A test for whether a program wrote a session's prompts. Such a session has one prompt, changes nothing, and was not
 * typed into a terminal. That is true of a person's question through a wrapper too, so one more sign is needed.
 */
export function makeAutomationTest(sessions: Prompted[]): (session: Prompted) => boolean {
  // Words that also open real work are a wrapper's or a job's, so each such session counts against a template.
  const uses = new Map<number, number>();
  for (const { sketch, isHeadless } of sessions) {
    if (!isHeadless || !sketch) continue;
    for (const end of sketch.ends) uses.set(end, (uses.get(end) ?? 0) + (sketch.isWork ? -1 : 1));
  }
  return ({ sketch, isHeadless }) => {
    if (!sketch || sketch.isWork || isHeadless === false) return false;
    const isTemplate = sketch.ends.some((end) => (uses.get(end) ?? 0) >= FEWEST_SESSIONS);
    return sketch.quotesConversation || (isHeadless === true && (isTemplate || sketch.answersInJson === true));
  };
}
