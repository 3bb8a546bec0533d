import type { DigestData, GetData, ListData, SessionOutline, StatsData, TagsData } from '../browse/types.ts';
import { KINDS, type Kind } from '../contract/memory.ts';
import { localDay, oneLine, plural } from '../text/display.ts';
import {
  EVIDENCE_LINE,
  fenced,
  formatFacts,
  memoryLines,
  noticeLines,
  pageLine,
  paragraphs,
  problemLines,
} from './memory.ts';
import type { Style } from './style.ts';

const wholeLines = (memory: GetData['memories'][number], style: Style): string[] => [
  style.bold(`## ${oneLine(memory.id)}${memory.context ? ' (context)' : ''}`),
  ...memoryLines(memory),
];

export const memoriesText = (data: GetData, style: Style): string =>
  paragraphs(
    [style.dim(EVIDENCE_LINE)],
    ...data.memories.map((memory) => wholeLines(memory, style)),
    problemLines(data, style),
  );

function outlineLines(
  { session, source, title, updated_at: date, opening, closing }: SessionOutline,
  style: Style,
): string[] {
  return [
    style.bold(`## Session ${oneLine(session)}`),
    `Title: ${oneLine(title)}`,
    `About: ${source} session | ${date ? localDay(date) : 'undated'}`,
    ...(opening ? [`It began (${oneLine(opening.id)}):`, fenced(opening.content)] : []),
    ...(closing ? [`It ended (${oneLine(closing.id)}):`, fenced(closing.content)] : []),
  ];
}

export const digestText = (data: DigestData, style: Style): string =>
  paragraphs(
    [data.hint ? oneLine(data.hint) : style.dim(EVIDENCE_LINE)],
    ...data.memories.map((memory) => wholeLines(memory, style)),
    ...data.outlines.map((outline) => outlineLines(outline, style)),
    problemLines(data, style),
  );

function unlistedLines({ turn, commit }: ListData['unlisted']): string[] {
  return [
    ...(turn ? [`Not listed: ${plural(turn, 'turn')}. Add --kind turn, or use recall sessions.`] : []),
    ...(commit ? [`Not listed: ${plural(commit, 'commit')}. Add --kind commit.`] : []),
  ];
}

export function listText(data: ListData, style: Style): string {
  const { memories, total, unlisted, hint } = data;
  const lines = memories.flatMap((memory) => {
    const { id, title, snippet, session } = memory;
    const details = [
      style.dim(`${oneLine(id)} | ${formatFacts(memory, [session !== null && `session ${session}`])}`),
      ...noticeLines(memory).map(style.bad),
      ...(snippet === title ? [] : [`> ${oneLine(snippet)}`]),
    ];
    return [`- ${oneLine(title)}`, ...details.map((line) => `  ${line}`)];
  });
  const nothing = unlisted.turn || unlisted.commit ? 'No saved memory or summary was found.' : 'Nothing was found.';
  const count = total ? pageLine(data, memories.length, 'memory') : oneLine(hint ?? nothing);
  return paragraphs(lines, [count, ...unlistedLines(unlisted)], problemLines(data, style));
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
