import type { Memory, Notice, Origin } from '../contract/memory.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Index } from '../index/open.ts';
import type { Stored } from '../index/row.ts';
import { piecesFrom } from '../index/visibility.ts';
import { projectRootOf } from '../project/project.ts';
import { mask } from '../text/mask.ts';
import { openingWords } from '../text/snippet.ts';
import { openRows } from './filter.ts';
import { supersededNotices } from './notices/succession.ts';
import { twinsOf } from './twins.ts';

const REDACTED: Notice = { code: 'redacted', message: 'Text that looks like a credential is shown as [redacted].' };

export function idOfRow(corpus: Corpus, row: number, stored: Stored = corpus.stored(row)): string {
  return corpus.entryId(row, stored) + (stored.part ? `#${stored.part}` : '');
}

function originOf(corpus: Corpus, row: number, { line, endLine }: Stored = corpus.stored(row)): Origin {
  return { path: corpus.unit(row).unit.path, ...(line ? { line } : {}), ...(endLine ? { end_line: endLine } : {}) };
}

/** A row in the public shape. */
export function memoryOf(index: Index, row: number, stored: Stored = index.corpus.stored(row)): Memory {
  const { corpus, settings, allProjects } = index;
  const { kind, type, scope, session, tags = [], importance, confidence, paths } = corpus.facet(row);
  const { source, unit, record } = corpus.unit(row);
  const time = corpus.columns.time[row] as number;
  const unitTitle = unit.title && settings.redact ? mask(unit.title) : unit.title;
  const open = openRows(index, undefined);
  const twins = twinsOf(corpus, row, (twin) => open[twin] === 1);
  const alsoIn = twins.map((twin) => ({
    id: idOfRow(corpus, twin),
    source: corpus.unit(twin).source,
    origin: originOf(corpus, twin),
  }));
  return {
    id: idOfRow(corpus, row, stored),
    kind,
    type,
    title: stored.title || unitTitle || record.title || openingWords(stored.content),
    content: stored.content,
    tags,
    importance: importance ?? null,
    confidence: confidence ?? null,
    source,
    scope,
    session: session ?? null,
    updated_at: Number.isNaN(time) ? null : new Date(time).toISOString(),
    origin: originOf(corpus, row, stored),
    notices: [...supersededNotices(corpus, row), ...(stored.redacted ? [REDACTED] : [])],
    ...(paths ? { paths } : {}),
    ...(alsoIn.length ? { also_in: alsoIn } : {}),
    ...(allProjects ? { project: unit.directory ? projectRootOf(unit.directory) : null } : {}),
  };
}

/** The whole entry to which a row belongs, put together from its pieces. */
export function wholeOf(index: Index, row: number): Memory {
  const rows = piecesFrom(index.corpus, row);
  const pieces = rows.map((piece) => index.corpus.stored(piece));
  const whole: Stored = {
    ...(pieces[0] as Stored),
    part: undefined,
    content: pieces.map(({ before = '', content, after = '' }) => before + content + after).join(''),
    endLine: pieces.at(-1)?.endLine,
    redacted: pieces.some(({ redacted }) => redacted) || undefined,
  };
  return memoryOf(index, rows[0] as number, whole);
}
