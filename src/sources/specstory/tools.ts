// A tool call as SpecStory shows it: a summary line, some of the input, and then the agent's own output in a fence.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { resultEvents } from '../../agents/claude-code/results.ts';
import { toolEvents } from '../../agents/codex/tool-events.ts';
import type { SessionEvent, Tool } from '../../sessions/events.ts';
import { describeTool } from '../../sessions/tools.ts';

const COMMAND_IN_FENCE = /^(`{3,})bash\n(.*?)\n\1(?:\n|$)/s;
const COMMAND_IN_LINE = /^(?:<summary>.{0,200}?\*\*)? ?`([^`\n].*)`(?:<\/summary>)?$/m;
const EDITED =
  /^The file (.+?) has been updated|^File created successfully at: (.+)|Edit file: (.{1,300}?)<\/summary>|^\*\*(?:Add|Update|Delete): `(.+)`\*\*/gm;
const CLAUDE_ERROR = /^(?:Exit code \d|The user doesn't want to|Permission for this tool|<tool_use_error>)/;
const CODEX_OUTPUT = /^(?:Chunk ID|Exit code|Wall time): /;

/** The events of one call. `directory` is where its session ran, in this clone. */
export function toolBlockEvents(block: string, id: () => string, directory: string): SessionEvent[] {
  const [, type, tagged] = /^<tool-use data-tool-type="(\w*)" data-tool-name="([^"]*)"/.exec(block) ?? [];
  const name = tagged ?? /^Tool use: \*\*(.+?)\*\*/.exec(block)?.[1];
  const kind = describeTool(name, {})?.kind ?? (type === 'write' ? 'edit' : type);
  const call = id();
  const called = (tool: Tool, rest: string): SessionEvent[] => [
    { type: 'call', id: call, call, tool },
    ...outputEvents(rest, call, id),
  ];

  if (kind === 'shell') {
    const [input = ''] = block.split(/^```/m, 1);
    const rest = block.slice(input.length);
    const inLine = COMMAND_IN_LINE.exec(input);
    if (inLine) return called({ kind, command: inLine[1] ?? '' }, block.slice(inLine.index + inLine[0].length));
    const [fence = '', , command] = COMMAND_IN_FENCE.exec(rest) ?? [];
    return command ? called({ kind, command }, rest.slice(fence.length)) : [];
  }
  if (kind === 'edit') {
    const named = [...block.matchAll(EDITED)].flatMap((match) => match.slice(1).filter(Boolean));
    return called({ kind, paths: named.flatMap((path) => findInClone(path, directory) ?? []) }, block);
  }
  if (kind === 'plan')
    return called({ kind, text: splitOutput(block).output.split('## Approved Plan:')[1] ?? '' }, block);
  if (kind === 'question') return answerEvents(block, call);
  return kind === 'subagent' ? called({ kind }, block) : [];
}

// Output may hold fences of its own, so it runs from the first fence to the last.
function splitOutput(text: string): { label: string; output: string } {
  const lines = text.split('\n');
  const isFence = (line: string): boolean => line.startsWith('```');
  const [first, last] = [lines.findIndex(isFence), lines.findLastIndex(isFence)];
  return { label: lines.slice(0, first).join('\n'), output: lines.slice(first + 1, Math.max(last, 0)).join('\n') };
}

function outputEvents(text: string, call: string, id: () => string): SessionEvent[] {
  const { label, output } = splitOutput(text);
  if (CODEX_OUTPUT.test(output)) return toolEvents({ type: 'function_call_output', call_id: call, output }, id);
  const isError = /^\**Error:/m.test(label) || CLAUDE_ERROR.test(output) || undefined;
  // The lines that close a subagent's report are a block of their own in Claude Code's log.
  const content = output.split(/\n(?=agentId: )/).map((part) => ({ type: 'text', text: part }));
  return resultEvents({ tool_use_id: call, content, is_error: isError }, {}, id);
}

function answerEvents(block: string, call: string): SessionEvent[] {
  const [asked = '', answer] = block.replace(/\n.*<\/tool-use>\s*$/, '').split('\n**Answer:** ');
  const text = [...asked.matchAll(/^\*\*(.+?)\*\*/gm)].map(([, question]) => question).join(' ');
  if (!answer) return [];
  return [
    { type: 'call', id: call, call, tool: { kind: 'question', questions: [{ id: call, text }] } },
    { type: 'result', call, text: '', choices: [[call, [answer]]] },
  ];
}

const MOST_FOLDERS = 30;

// No chat says where its author's clone was. Of a whole path, the longest end that is a file here is taken.
function findInClone(path: string, directory: string): string | undefined {
  if (!/^(?:[/\\]|\w:)/.test(path)) return path;
  const names = path.split(/[/\\]/).slice(-MOST_FOLDERS);
  return names
    .map((_, at) => names.slice(at).join('/'))
    .find((end) => existsSync(join(directory, end)))
    ?.replace(/^\//, '');
}
