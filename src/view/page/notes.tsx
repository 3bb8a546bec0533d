// What was saved on purpose: rules, notes and decisions. And the habits that could become rules.
import type { VNode } from 'preact';
import type { HabitQuote } from '../../commands/habits.ts';
import { plural, writtenDay } from '../../text/display.ts';
import type { Item, Note } from '../types.ts';
import {
  data,
  findMemory,
  formatDay,
  formatMinute,
  linkTo,
  linkToMemory,
  memories,
  type Query,
  recalls,
  rules,
  titleOf,
} from './data.ts';
import { Card, Empty, Heading, Id, MemoryLink, Notices, nameOf, Paged, Text } from './parts.tsx';
import { SessionRow } from './sessions.tsx';

const SHELVES: [Note['shelf'], string][] = [
  ['decision', 'Decisions'],
  ['note', 'Notes'],
  ['agent', 'Saved by agents'],
  ['document', 'Documents'],
];
const WHOSE = {
  repository: 'Shared in the repository',
  private: 'Yours, in this project',
  global: 'Yours, in every project',
};
/** A longer note is listed by its title. */
const LISTED_CHARACTERS = 500;
/** A remark of fewer words, such as "yes, do that", comes back often and says little. It is listed last. */
const TELLING_WORDS = 6;
const isTelling = ({ quote }: HabitQuote): boolean => quote.split(/\s+/).length >= TELLING_WORDS;

const superseded = [...memories.values()].flatMap(({ item: { id, notices = [] } }) =>
  notices.flatMap((notice) => ('by' in notice ? { id, by: notice.by } : [])),
);

export function Notes(): VNode {
  const shelves = SHELVES.map(([name, title]) => ({
    title,
    notes: data.notes.filter(({ shelf }) => shelf === name),
  })).filter(({ notes }) => notes.length);
  return (
    <>
      <Heading title="Notes">What was written down, and what has replaced it</Heading>
      {shelves.map(({ title, notes }) => (
        <Card title={title} more={<span class="dim">{notes.length.toLocaleString()}</span>}>
          <Paged all={notes} size={10} show={(note) => <NoteRow note={note} />} />
        </Card>
      ))}
      {!shelves.length && (
        <Empty>
          No note is saved yet. Ask your agent to remember something, or run <code>remember "…"</code>.
        </Empty>
      )}
    </>
  );
}

export function Rules(): VNode {
  const { steps, failures = [] } = data.habits;
  const habits = steps
    .flatMap(({ after, quotes }) => quotes.map((quote) => ({ ...quote, after })))
    .sort((a, b) => Number(isTelling(b)) - Number(isTelling(a)) || b.sessions - a.sessions);
  const former = data.notes.filter(({ shelf, whose }) => shelf === 'rule' && !whose);
  return (
    <>
      <Heading title="Rules">What your agents are told, at the step where it matters</Heading>
      <Card title="Saved rules">
        {rules.map((note) => (
          <NoteRow note={note} />
        ))}
        {!rules.length && <NoRules />}
      </Card>
      {former.length > 0 && (
        <Card title="No longer given">
          {former.map((note) => (
            <NoteRow note={note} />
          ))}
        </Card>
      )}
      <Card title="Habits that no rule covers yet">
        {habits.length > 0 && <p class="hint">To make rules of these, ask your agent “what do I keep telling you?”</p>}
        <Paged
          all={habits}
          size={10}
          show={(habit) => <Habit habit={habit} detail={<span>after {habit.after}</span>} />}
        />
        {!habits.length && <Empty>Nothing else that you said here came back in another session.</Empty>}
      </Card>
      {failures.length > 0 && (
        <Card title="Failures that keep coming back">
          {failures.map((failure) => (
            <Habit habit={failure} detail={<Related label="Ended by" id={failure.ended_by.id} />} />
          ))}
        </Card>
      )}
    </>
  );
}

export const NoRules = (): VNode => (
  <Empty>No rule is saved yet. Ask your agent “what do I keep telling you?” to turn what you repeat into rules.</Empty>
);

function Habit({ habit: { id, quote, sessions, last }, detail }: { habit: HabitQuote; detail: VNode }): VNode {
  const found = findMemory(id);
  return (
    <div class="row">
      <a class="quote" href={found && linkToMemory(found)}>
        {quote}
      </a>
      <div class="facts">
        <b>Much the same in {plural(sessions, 'session')}</b>
        {last && <span>last on {formatDay(last)}</span>}
        {detail}
      </div>
    </div>
  );
}

const Related = ({ label, id }: { label: string; id: string }): VNode => (
  <p class="related">
    {label} <MemoryLink id={id} />
  </p>
);

function Relations({ item }: { item: Item | Note }): VNode {
  return (
    <>
      <Notices item={item} />
      {superseded
        .filter(({ by }) => by === item.id)
        .map(({ id }) => (
          <Related label="Supersedes" id={id} />
        ))}
      {'evidence' in item && item.evidence?.map((id) => <Related label="Learned from" id={id} />)}
    </>
  );
}

function NoteFacts({ note: { id, type, time, source, path, when, whose } }: { note: Note }): VNode {
  const given = recalls.filter((recall) => 'rule' in recall && recall.rule === id).length;
  return (
    <>
      {when ? <span class="when">Given {when}</span> : <span class="tag">{type}</span>}
      {time > 0 && <span>{formatDay(writtenDay(new Date(time).toISOString()))}</span>}
      {whose ? <span>{WHOSE[whose]}</span> : <code title={titleOf(source)}>{path}</code>}
      {given > 0 && <a href={linkTo('recalls')}>given {plural(given, 'time')}</a>}
    </>
  );
}

function NoteRow({ note }: { note: Note }): VNode {
  const name = nameOf({ item: note, kind: 'note' });
  const isShort = note.text.length <= LISTED_CHARACTERS || note.shelf === 'rule';
  const hasTitle = !isShort || !note.text.startsWith(name.replace(/[.…]+$/, ''));
  return (
    <article class={superseded.some(({ id }) => id === note.id) ? 'row outdated' : 'row'}>
      {hasTitle && (
        <a class="title line" href={linkTo('memory', { id: note.id })}>
          {name}
        </a>
      )}
      {isShort && <Text item={{ ...note, text: note.text.replace(/^#+ .*\n/, '') }} />}
      <div class="facts">
        <NoteFacts note={note} />
      </div>
      <Relations item={note} />
      <Id id={note.id} />
    </article>
  );
}

/** One note or commit, whole. */
export function MemoryView({ query: { id = '' } }: { query: Query }): VNode {
  const found = findMemory(id);
  if (!found) return <Missing />;
  const { item, session } = found;
  return (
    <div class="reading" key={id}>
      <Heading title={nameOf(found)}>{'shelf' in item ? <NoteFacts note={item} /> : formatMinute(item.time)}</Heading>
      <Relations item={item} />
      <div class="card">
        <Text item={item} />
      </div>
      {session && (
        <Card title="The session that made it">
          <SessionRow session={session} mostCommits={0} />
        </Card>
      )}
      <Id id={item.id} isOpen />
    </div>
  );
}

export const Missing = (): VNode => (
  <Empty>That is not in this page. It may have been forgotten, or be newer than the page.</Empty>
);
