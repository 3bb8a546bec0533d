// Only what was sent to the model tells a command's exit code, and whether an edit was refused or failed.
import { asArray, asFields, asString, extractProse, extractTexts, type Fields } from '../../readers/jsonl/fields.ts';
import type { ToolResult } from '../../sessions/events.ts';
import { describeTool } from '../../sessions/tools.ts';

type Outcome = Pick<ToolResult, 'exitCode' | 'outcome'>;

/** By a command or an edited path: how each call with it ended, in order. */
export type Outcomes = Map<string, Outcome[]>;

const HEADER = /^\[(\w+) for '(.*?)'\] Result:\s*/s;
const REFUSAL = /^(?:The user denied this operation|\{"status":"denied")/;
const FAILURE = /^(?:The tool execution failed|\{"status":"error"|Unable to apply diff)/;
const EXIT_CODE = /\bexit code:? (-?\d+)/i;

export function readOutcomes(sent: unknown): Outcomes {
  const outcomes: Outcomes = new Map();
  const subjects = new Map<unknown, string | undefined>();
  function add(subject: string | undefined, text: string): void {
    if (subject === undefined) return;
    const known = outcomes.get(subject.trim()) ?? [];
    known.push(readOutcome(text));
    outcomes.set(subject.trim(), known);
  }
  for (const { role, content } of asArray(sent).map(asFields)) {
    for (const block of asArray(content).map(asFields)) {
      if (block.type === 'tool_use') subjects.set(block.id, findSubject(block));
      if (block.type === 'tool_result')
        add(subjects.get(block.tool_use_id), extractProse(block.content).replace(HEADER, ''));
    }
    // Where the model writes its calls as XML, a result is plain text. Early versions put it after its header's block.
    const texts = role === 'user' ? extractTexts(content) : [];
    for (const [at, text] of texts.entries()) {
      const [header = '', name, subject] = HEADER.exec(text) ?? [];
      if (describeTool(name, {})) add(subject, text.slice(header.length) || (texts[at + 1] ?? ''));
    }
  }
  return outcomes;
}

function findSubject({ name, input }: Fields): string | undefined {
  const tool = describeTool(name, input);
  if (tool?.kind === 'edit') return tool.paths[0];
  return tool?.kind === 'shell' ? asString(tool.command) : undefined;
}

function readOutcome(text: string): Outcome {
  if (REFUSAL.test(text)) return { outcome: 'refused' };
  if (FAILURE.test(text)) return { outcome: 'failed' };
  // The code stands in the first two lines, before the output.
  const [status = ''] = text
    .split('\n', 2)
    .join('\n')
    .split(/\n(?:Output|Here's the output)/, 1);
  const code = EXIT_CODE.exec(status)?.[1];
  return { exitCode: code ? Number(code) : undefined };
}
