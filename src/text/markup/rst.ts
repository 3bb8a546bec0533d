import { type Line, markUnderlinedHeadings, splitLines } from './line.ts';

const DIRECTIVE = /^\.\. +([\w:-]+?) ?::(?: |$)/;
const CODE_DIRECTIVE = /^(?:code|code-block|sourcecode|literalinclude|parsed-literal|raw|math|mermaid|uml|graphviz)$/;

/** The lines of a reStructuredText document. */
export function readRst(text: string): Line[] {
  const lines = splitLines(text);
  // While code or a comment lasts, this is the indentation of the line that opened it.
  let opener: number | undefined;
  for (const line of lines) {
    const words = line.text.trimStart();
    const indent = line.text.length - words.length;
    if (opener !== undefined && (!words || indent > opener)) {
      line.role = 'verbatim';
    } else if (/^\.\.(?: |$)/.test(words)) {
      // Other directives, such as `note`, hold prose.
      const name = DIRECTIVE.exec(words.slice(0, 100))?.[1];
      opener = name === undefined || CODE_DIRECTIVE.test(name) ? indent : undefined;
      if (opener !== undefined) line.role = 'verbatim';
    } else {
      opener = words.endsWith('::') ? indent : undefined;
    }
  }
  markUnderlinedHeadings(lines);
  return lines;
}
