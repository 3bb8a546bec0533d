// What was done, day by day: the sessions, and the commits that none of them made.
import type { VNode } from 'preact';
import { localDay, plural } from '../../text/display.ts';
import type { PageSession } from '../types.ts';
import {
  addDays,
  agents,
  data,
  daysOf,
  formatDay,
  formatDays,
  linkTo,
  memories,
  type Query,
  tally,
  titleOf,
  weekOf,
} from './data.ts';
import { Agent, Card, CommitLine, Empty, Heading, Paged } from './parts.tsx';

interface Day {
  sessions: PageSession[];
  commits: string[];
}

const asDay = (text = ''): string => (/^\d{4}-\d\d-\d\d$/.test(text) && Date.parse(text) ? text : '');

export function Sessions({ query }: { query: Query }): VNode {
  const { agent, branch, file } = query;
  const [from, to] = [asDay(query.from), asDay(query.to)];
  const days = listDays({ ...query, from, to });
  const sessions = days.flatMap(([, day]) => day.sessions);
  const others = days.flatMap(([, day]) => day.commits);
  const change = (key: string) => (event: { currentTarget: { value: string } }) =>
    location.replace(linkTo('sessions', { ...query, [key]: event.currentTarget.value }));
  const shown = from || days[0]?.[0];
  const weekLink = (shift: number, label: string): VNode | null =>
    shown ? (
      <a class="button" href={linkTo('sessions', { ...query, ...weekOf(addDays(shown, shift)) })}>
        {label}
      </a>
    ) : null;
  return (
    <>
      <Heading title={from && to ? formatDays(from, to) : 'Sessions'}>
        <span>
          {plural(sessions.length, 'session')}
          {file && (
            <>
              {' '}
              that changed <code>{file}</code>
            </>
          )}
        </span>
        <span>
          {plural(new Set(sessions.flatMap(({ commits }) => commits.map(({ id }) => id))).size, 'commit')} from them
        </span>
        {others.length > 0 && <span>{plural(others.length, 'other commit')}</span>}
      </Heading>
      <div class="filters">
        <select aria-label="Agent" value={agent ?? ''} onChange={change('agent')}>
          <option value="">All agents</option>
          {agents.map((name) => (
            <option value={name}>{titleOf(name)}</option>
          ))}
        </select>
        <select aria-label="Branch" value={branch ?? ''} onChange={change('branch')}>
          <option value="">All branches</option>
          {tally(data.sessions.flatMap((session) => session.branches)).map(([name]) => (
            <option value={name}>{name}</option>
          ))}
        </select>
        <label>
          From <input type="date" value={from} onChange={change('from')} />
        </label>
        <label>
          to <input type="date" value={to} onChange={change('to')} />
        </label>
        {from ? (
          <>
            {weekLink(-7, '← Week')}
            {weekLink(7, 'Week →')}
          </>
        ) : (
          weekLink(0, 'Latest week')
        )}
        {(agent || branch || file || from || to) && <a href={linkTo('sessions')}>Clear</a>}
      </div>
      <Paged
        all={days}
        size={14}
        show={([day, { sessions, commits }]) => (
          <Card key={day} title={day ? formatDay(day, { dateStyle: 'full' }) : 'Undated'}>
            <div class={sessions.length && commits.length ? 'columns' : ''}>
              <div>
                {sessions.map((session) => (
                  <SessionRow session={session} mostCommits={4} />
                ))}
              </div>
              {commits.length > 0 && (
                <div class="row others">
                  <p class="hint">{plural(commits.length, sessions.length ? 'other commit' : 'commit')}</p>
                  <Paged all={commits} size={Math.max(5, 2 * sessions.length)} show={(id) => <CommitLine id={id} />} />
                </div>
              )}
            </div>
          </Card>
        )}
      />
      {!days.length &&
        (data.sessions.length ? <Empty>Nothing was done that fits these filters.</Empty> : <NoSessions />)}
    </>
  );
}

// Newest first. A session stands under its last day within the dates.
function listDays({ agent, branch, file, from, to }: Query): [string, Day][] {
  const isWithin = (day: string): boolean => (!from || day >= from) && (!to || day <= to);
  const days = new Map<string, Day>();
  const dayOf = (day: string): Day => days.get(day) ?? (days.set(day, { sessions: [], commits: [] }).get(day) as Day);
  for (const session of data.sessions) {
    const day = daysOf(session).findLast(isWithin) ?? '';
    const fits =
      (!agent || session.source === agent) &&
      (!branch || session.branches.includes(branch)) &&
      (!file || session.files.includes(file));
    if (fits && (day || !(from || to))) dayOf(day).sessions.push(session);
  }
  for (const { id, time } of agent || branch || file ? [] : data.commits)
    if (!memories.get(id)?.session && isWithin(localDay(time))) dayOf(localDay(time)).commits.push(id);
  return [...days].sort(([a], [b]) => b.localeCompare(a));
}

export function SessionFacts({ session }: { session: PageSession }): VNode {
  const { source, branch, prompts, files, automated } = session;
  const [first, last] = [daysOf(session)[0], daysOf(session).at(-1)];
  return (
    <>
      <Agent name={source} />
      {first && last && <span>{formatDays(first, last)}</span>}
      {branch && <code class="tag">{branch}</code>}
      <span>{plural(prompts, 'prompt')}</span>
      {files.length > 0 && <span>{plural(files.length, 'file')}</span>}
      {automated && <span class="tag">automated</span>}
    </>
  );
}

export const SessionRow = ({ session, mostCommits }: { session: PageSession; mostCommits: number }): VNode => (
  <div class="row">
    <a class="title line" href={linkTo('session', { id: session.id })}>
      {session.title}
    </a>
    <div class="facts">
      <SessionFacts session={session} />
    </div>
    {session.commits.slice(0, mostCommits).map(({ id }) => (
      <CommitLine id={id} />
    ))}
    {session.commits.length > mostCommits && (
      <a class="hint" href={linkTo('session', { id: session.id })}>
        and {plural(session.commits.length - mostCommits, 'more commit')}
      </a>
    )}
  </div>
);

export const NoSessions = (): VNode => (
  <Empty>
    No agent has a session in this project yet. <code>recall doctor</code> says where they were looked for.
  </Empty>
);
