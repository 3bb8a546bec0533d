import type { DigestData, GetData, ListData, StatsData, TagsData } from '../browse/types.ts';
import { KINDS, type Kind } from '../contract/memory.ts';
import { localDay } from '../text/day.ts';
import { plural } from '../text/plural.ts';
import { oneLine } from '../text/terminal.ts';
import { EVIDENCE_LINE, factsOf, memoryLines, noticeLines, paragraphs, problemLines } from './memory.ts';
import type { Style } from './style.ts';

export function memoriesText(data: GetData & Pick<DigestData, 'hint'>, style: Style): string {
  const memories = data.memories.map((memory) => [
    style.bold(`## ${oneLine(memory.id)}${memory.context ? ' (context)' : ''}`),
    ...memoryLines(memory),
  ]);
  return paragraphs(
    [data.hint ? oneLine(data.hint) : style.dim(EVIDENCE_LINE)],
    ...memories,
    problemLines(data, style),
  );
}

export function listText(data: ListData, style: Style): string {
  const { memories, total, offset, next_offset: next } = data;
  const lines = memories.flatMap((memory) => [
    `- ${oneLine(memory.title)}`,
    ...[style.dim(`${oneLine(memory.id)} | ${factsOf(memory)}`), ...noticeLines(memory).map(style.bad)].map(
      (line) => `  ${line}`,
    ),
  ]);
  const shown = memories.length ? `${offset + 1} to ${offset + memories.length}` : 'None';
  const more = next === null ? '' : ` For more, add --offset ${next}.`;
  return paragraphs(lines, [`${shown} of ${plural(total, 'memory')}.${more}`], problemLines(data, style));
}

export function tagsText(data: TagsData, style: Style): string {
  const lines = data.tags.map(
    (tag) => `${String(tag.active_memory_count).padStart(5)}  ${oneLine(tag.normalized_name)}`,
  );
  return paragraphs(lines.length ? lines : ['No tags.'], problemLines(data, style));
}

const kindsText = (kinds: Record<Kind, number>): string =>
  KINDS.flatMap((kind) => (kinds[kind] ? plural(kinds[kind], kind) : [])).join(', ') || 'nothing';

export function statsText(data: StatsData, style: Style): string {
  const sessions = data.recent_sessions.flatMap(({ id, source, title, turns, updated_at: date }) => [
    `- ${oneLine(title)}`,
    style.dim(`  ${oneLine([id, source, date ? localDay(date) : 'undated', plural(turns, 'turn')].join(' | '))}`),
  ]);
  return paragraphs(
    [
      style.bold(`This project has ${kindsText(data.kinds)}`),
      ...data.sources.map(({ source, kinds }) => `  ${source.padEnd(14)}${kindsText(kinds)}`),
    ],
    sessions.length ? [style.bold(`The latest of ${plural(data.sessions, 'session')}`), ...sessions] : [],
    problemLines(data, style),
  );
}
