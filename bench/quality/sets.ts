import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Session {
  id: string;
  date: string;
  turns: { id: string; role: string; text: string }[];
}

/** One project, and the questions that are asked of it alone. */
export interface Haystack {
  id: string;
  sessions: Session[];
  memories?: { id: string; date: string; text: string }[];
  questions: { text: string; sessions?: string[]; turns?: string[]; memories?: string[] }[];
}

export interface NotesQuestion {
  query: string;
  expected_content?: string;
}

export type QuestionSet =
  { name: string; haystacks: Haystack[] } | { name: string; folder: string; questions: NotesQuestion[] };

/** Each `NAME.json` is a list of haystacks; each `NAME-questions.json` asks about the Markdown files in `NAME/`. */
export function readSets(folder: string): QuestionSet[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  return files.sort().map((file) => {
    const content = JSON.parse(readFileSync(join(folder, file), 'utf8'));
    const name = file.replace(/(?:-questions)?\.json$/, '');
    return file.endsWith('-questions.json')
      ? { name, folder: join(folder, name), questions: content }
      : { name, haystacks: content };
  });
}
