import MiniSearch from 'minisearch';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { flatten, plural } from '../../text/display.ts';
import { type Found, formatMinute, linkToMemory, memories, type Query } from './data.ts';
import { Agent, Empty, Heading, Id, Notices, nameOf, Paged } from './parts.tsx';

const WEIGHTS: Partial<Record<string, number>> = { note: 2, commit: 1.2, user: 1.2, command: 0.4, error: 0.5 };
const weightOf = ({ kind, item }: Found): number => WEIGHTS[kind] ?? WEIGHTS[item.type] ?? 1;

/** What counts most is indexed first, so a large page answers long before it is indexed whole. */
const all = [...memories.values()].sort((a, b) => weightOf(b) - weightOf(a));
const NOT_WORD = /[^\p{L}\p{M}\p{N}]+/u;
const index = new MiniSearch({
  fields: ['title', 'text'],
  tokenize: (text) => text.split(NOT_WORD),
  searchOptions: {
    prefix: (term) => term.length > 1,
    combineWith: 'AND',
    boost: { title: 2 },
    boostDocument: (id) => weightOf(all[id] as Found),
  },
});

const BUSY_MS = 30;
const REFRESH_MS = 400;

/** Indexes in short turns, between which the page responds. */
export function indexOn(): void {
  for (const end = Date.now() + BUSY_MS; index.documentCount < all.length && Date.now() < end; ) {
    const { item, kind, session } = all[index.documentCount] as Found;
    const title = kind === 'turn' && session?.turns[0] === item ? session.title : item.title;
    index.add({ id: index.documentCount, title, text: item.text });
  }
  if (index.documentCount < all.length) setTimeout(indexOn);
}

export function Search({ query: { q = '' } }: { query: Query }): VNode {
  const [, refresh] = useState(0);
  const share = all.length ? index.documentCount / all.length : 1;
  useEffect(() => {
    const timer = share < 1 ? setTimeout(() => refresh(Date.now()), REFRESH_MS) : undefined;
    return () => clearTimeout(timer);
  });
  const named = memories.get(q.trim());
  const hits: { id: number; terms: string[] }[] = named ? [{ id: all.indexOf(named), terms: [] }] : index.search(q);
  return (
    <div class="reading">
      <Heading title="Search">
        <span role="status">
          {plural(hits.length, 'memory')}
          {share < 1 && ` so far, with ${Math.floor(100 * share)}% read`}
        </span>
      </Heading>
      {hits.length > 0 && (
        <div class="card">
          <Paged
            key={q}
            all={hits}
            size={20}
            show={({ id, terms }) => <Hit key={id} found={all[id] as Found} terms={terms} />}
          />
        </div>
      )}
      {!hits.length && share === 1 && (
        <Empty>{q.trim() ? 'No memory holds all of these words.' : 'Type some words, or the id of a memory.'}</Empty>
      )}
    </div>
  );
}

const BEFORE_MATCH = 70;
const SNIPPET_CHARACTERS = 260;

function Hit({ found, terms }: { found: Found; terms: string[] }): VNode {
  const { item, kind, session } = found;
  // A term holds only letters and digits. With none, the pattern matches nothing.
  const pattern = new RegExp(
    `(?<![\\p{L}\\p{N}])(${terms.toSorted((a, b) => b.length - a.length).join('|') || '(?!)'})`,
    'iu',
  );
  const highlight = (text: string): (VNode | string)[] =>
    text.split(pattern).map((part, at) => (at % 2 ? <mark>{part}</mark> : part));
  const name = kind === 'turn' ? (session?.title ?? '') : nameOf(found);
  // A commit's text, and a short note's, begins with its name.
  const text = flatten(kind !== 'turn' && item.text.startsWith(name) ? item.text.slice(name.length) : item.text);
  const start = text.lastIndexOf(' ', text.search(pattern) - BEFORE_MATCH) + 1;
  const end = start + SNIPPET_CHARACTERS;
  const snippet = `${start ? '… ' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
  return (
    <article class="row">
      <a class="title line" href={linkToMemory(found)}>
        {kind === 'turn' && <span class="dim">Session: </span>}
        {highlight(name)}
      </a>
      <p>{highlight(snippet)}</p>
      <div class="facts">
        <span class="tag">{item.type}</span>
        {session && <Agent name={session.source} />}
        <time>{formatMinute(item.time)}</time>
      </div>
      <Notices item={item} />
      <Id id={item.id} />
    </article>
  );
}
