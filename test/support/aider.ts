export const AIDER_HISTORY = '.aider.chat.history.md';

/** The parts of Aider's history, each as Aider appends it. */
export const aiderStart = (time = '2026-03-04 10:00:00') => `\n# aider chat started at ${time}\n\n`;
export const aiderInput = (text) => `\n#### ${text.split('\n').join('  \n#### ')}  \n`;
export const aiderNotice = (text) => `> ${text}  \n`;
export const aiderReply = (text) => `\n${text}\n\n`;

/** Writes a history that starts with one session, and gives its path. */
export function aiderHistory(box, parts, path = AIDER_HISTORY) {
  box.write({ [path]: aiderStart() + parts.join('') });
  return box.path(path);
}
