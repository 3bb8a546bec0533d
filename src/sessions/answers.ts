import { asString } from '../readers/jsonl/fields.ts';
import type { Question, ToolResult } from './events.ts';

/** The text of an `answer` turn: each question with what the person chose, or nothing if they chose nothing. */
export function describeAnswer(questions: Question[], { text, choices }: ToolResult): string {
  if (choices) return choices.flatMap(([id, chosen]) => describeChoice(questions, id, chosen)).join('\n\n');
  const asked = questions.map((question) => question.text).join('\n');
  const isRepeated = text.includes(asked.split('\n', 1)[0] as string);
  return isRepeated || !text.trim() ? text : `${asked}\n${text}`;
}

function describeChoice(questions: Question[], id: unknown, chosen: readonly unknown[]): string[] {
  const lines = chosen.flatMap((choice) => asString(choice) ?? []);
  const question = questions.length === 1 ? questions[0] : questions.find((each) => each.id === id);
  return lines.length ? [[question?.text ?? String(id), ...lines].join('\n')] : [];
}
