import { countLines } from '../../text/lines.ts';

/** A `# Task Group` block of `MEMORY.md`, or whatever stands before the first. */
export interface TaskGroup {
  text: string;
  /** The number of lines before it. */
  offset: number;
  title: string | undefined;
  /** What `applies_to` says of the working directory; empty if nothing. */
  cwd: string;
  /** The learned skills to which it points. */
  skills: string[];
}

const LONGEST_CWD = 2000;

export function splitTaskGroups(file: string): TaskGroup[] {
  let lines = 0;
  return file.split(/^(?=#{1,2} {1,4}Task Group\b)/im).map((text) => {
    const offset = lines;
    lines += countLines(text, 0, text.length);
    const applies = /^[-* ]{0,4}applies_to\*{0,2}:\*{0,2}(.*)/im.exec(text)?.[1]?.slice(0, LONGEST_CWD) ?? '';
    return {
      text,
      offset,
      title: /^#{1,2} {1,4}Task Group:?(.*)/i.exec(text)?.[1]?.trim(),
      cwd: applies
        .replace(/\breuse_rule=.*/, '')
        .replaceAll(';', ',')
        .replace(/^ *cwd=/, '')
        .replace(/, ?$/, '')
        .trim(),
      skills: [...text.matchAll(/\bskills\/([\w.-]{1,100})\/SKILL\.md/g)].map((match) => match[1] as string),
    };
  });
}
