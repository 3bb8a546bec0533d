// What `recall view` puts into its page. Times are epoch milliseconds, and 0 where there is none.
import type { HabitsData } from '../commands/habits.ts';
import type { Session } from '../commands/sessions.ts';
import type { ShowData } from '../commands/show.ts';
import type { Memory } from '../contract/memory.ts';
import type { Whose } from '../sources/notes/source.ts';

/** A turn, a commit or a note. */
export interface Item extends Pick<Memory, 'id' | 'type' | 'exit_code' | 'commits'> {
  text: string;
  time: number;
  title?: string | undefined;
  notices?: Memory['notices'] | undefined;
  /** The page holds only the start of its text. */
  isCut?: true | undefined;
}

export interface Note extends Item, Pick<Memory, 'source' | 'evidence'> {
  path: string;
  shelf: 'rule' | 'note' | 'decision' | 'agent' | 'document';
  /** Of a rule: the step at which it is given, in words. */
  when?: string | undefined;
  /** Of a rule that holds today. */
  whose?: Whose | undefined;
}

/** A report or a rule that a session was given, in the exchange that `turn` opens. */
export type PageRecall = { time: number; turn: string } & (
  | { objective: string; status: string; ids: string[] }
  | { rule: string | null }
);

export interface PageSession extends Session, Pick<ShowData, 'resume'> {
  /** Every branch on which it worked. */
  branches: string[];
  turns: Item[];
  recalls: PageRecall[];
}

export interface PageData {
  project: string;
  writtenAt: number;
  sources: { source: string; title: string; count: number }[];
  /** What could not be read, and what did not fit. */
  problems: string[];
  /** Each list has the newest first. */
  sessions: PageSession[];
  commits: Item[];
  notes: Note[];
  habits: Pick<HabitsData, 'steps' | 'failures'>;
}
