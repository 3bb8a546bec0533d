import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../test/support/scratch.ts';

export interface Objective {
  id: string;
  category: string;
  objective: string;
  searches: string[];
  evidence: string[];
}

/** One project's real sessions and commits, laid out in a scratch home. */
export interface RealSet {
  name: string;
  box: ReturnType<typeof scratch>;
  /** How to run the CLI in it. */
  options: { cwd: string; env: Record<string, string> };
  /** Those that have an answer, and those that have none. */
  objectives: Objective[];
  unanswerable: Objective[];
}

const QUESTIONS = '.questions.json';

/** The names of the real sets in a folder that holds a `lay-out.mjs`, and `NAME.questions.json` for each. */
export const realSetNames = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((file) => (file.endsWith(QUESTIONS) ? file.slice(0, -QUESTIONS.length) : []))
    .sort();

export function layOut(folder: string, name: string): RealSet {
  const box = scratch({}, { git: false });
  const printed = execFileSync(process.execPath, [join(folder, 'lay-out.mjs'), name, join(box.base, name)], {
    encoding: 'utf8',
    env: box.env,
  });
  const { home, repo } = JSON.parse(printed);
  const all: Objective[] = JSON.parse(readFileSync(join(folder, name + QUESTIONS), 'utf8'));
  return {
    name,
    box,
    options: { cwd: repo, env: { ...box.env, HOME: home, USERPROFILE: home } },
    objectives: all.filter(({ evidence }) => evidence?.length),
    unanswerable: all.filter(({ evidence }) => !evidence?.length),
  };
}

const flat = (text: string): string => text.replace(/\s+/g, ' ');

/** Whether a text holds one of an objective's quotes, with each run of white space read as one space. */
export const isRight = ({ evidence }: Pick<Objective, 'evidence'>, text: string): boolean =>
  evidence.some((quote) => flat(text).includes(flat(quote)));
