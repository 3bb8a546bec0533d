import { join, sep } from 'node:path';
import { realPath } from '../../project/paths.ts';
import { isBare, singleQuoted } from '../../text/display.ts';

const withForwardSlashes = (path: string): string => path.split(sep).join('/');

export const recallScriptPath = (skill: string): string => withForwardSlashes(join(skill, 'scripts', 'recall.mjs'));

/** A path as one word for the shell. */
export function shellWord(text: string): string {
  if (isBare(text)) return text;
  return process.platform === 'win32' ? `"${text}"` : singleQuoted(text);
}

/** The names by which an agent may know these folders. One that a rule would read as a pattern is left out. */
export function ruleFolders(skills: string[]): string[] {
  const names = skills.flatMap((skill) => [skill, realPath(skill)]).map(withForwardSlashes);
  return [...new Set(names)].filter((name) => !/[*?\\\p{Cc}]/u.test(name));
}

/** Each correct way to start `recall` from these folders. Agents match a rule against the text, quotes and all. */
export function recallCommands(skills: string[]): string[] {
  return ruleFolders(skills)
    .map(recallScriptPath)
    .flatMap((script) => [
      ...(isBare(script) ? [script] : []),
      ...(/["$`]/.test(script) ? [] : [`"${script}"`]),
      singleQuoted(script),
    ])
    .map((word) => `node ${word}`);
}
