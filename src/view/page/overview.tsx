import type { VNode } from 'preact';
import { plural } from '../../text/display.ts';
import {
  addDays,
  agents,
  colourOf,
  data,
  daysOf,
  formatDay,
  formatDays,
  linkTo,
  mondayOf,
  recalls,
  rules,
  tally,
  titleOf,
  weekOf,
} from './data.ts';
import { NoRules } from './notes.tsx';
import { Agent, Card, Empty, Heading, Markdown } from './parts.tsx';
import { NoSessions, SessionRow } from './sessions.tsx';

const LISTED = 6;
const LISTED_BRIEFLY = 3;
/** A longer history has a bar for each week, and shows this many of the latest. */
const MOST_DAYS = 70;
const MOST_WEEKS = 104;
const DATE_LABELS = 8;

export function Overview(): VNode {
  const { project, sessions, commits, notes, sources } = data;
  const days = sessions.flatMap(daysOf).sort();
  const [first, last] = [days[0], days.at(-1)];
  const files = tally(sessions.flatMap((session) => session.files)).slice(0, LISTED);
  const totals: [count: number, noun: string, view: string][] = [
    [sessions.length, 'session', 'sessions'],
    [commits.length, 'commit', 'sessions'],
    [notes.filter(({ shelf }) => shelf !== 'rule').length, 'note', 'notes'],
    [rules.length, 'rule', 'rules'],
    [recalls.filter((recall) => 'objective' in recall).length, 'recall', 'recalls'],
  ];
  return (
    <>
      <div class="lead">
        <Heading title={project}>
          <span>What your agents remember</span>
          {first && last && <span>{formatDays(first, last)}</span>}
        </Heading>
        <div class="totals">
          {totals.map(([count, noun, view]) => (
            <a href={linkTo(view)}>
              <b>{count.toLocaleString()}</b> {count === 1 ? noun : `${noun}s`}
            </a>
          ))}
        </div>
      </div>
      {first && last && <Activity first={first} last={last} />}
      <div class="columns">
        <Card title="Latest sessions" more={last && <a href={linkTo('sessions', weekOf(last))}>The whole week</a>}>
          {sessions.slice(0, LISTED_BRIEFLY).map((session) => (
            <SessionRow session={session} mostCommits={1} />
          ))}
          {!sessions.length && <NoSessions />}
        </Card>
        <Card title="Standing rules" more={<a href={linkTo('rules')}>Rules and habits</a>}>
          {rules.slice(0, LISTED_BRIEFLY).map(({ text, when }) => (
            <div class="row">
              <Markdown text={text} />
              <p class="when">Given {when}</p>
            </div>
          ))}
          {rules.length > LISTED_BRIEFLY && (
            <a class="hint" href={linkTo('rules')}>
              and {plural(rules.length - LISTED_BRIEFLY, 'more rule')}
            </a>
          )}
          {!rules.length && <NoRules />}
        </Card>
        <Card title="Files that most sessions changed">
          <Ranking
            rows={files.map(([file, count]) => [
              <a href={linkTo('sessions', { file })}>
                <code>{file}</code>
              </a>,
              count,
            ])}
          />
          {!files.length && <Empty>No session has changed a file.</Empty>}
        </Card>
        <Card title="Memories by source">
          <Ranking
            rows={sources
              .toSorted((a, b) => b.count - a.count)
              .map(({ title, count }) => [<span>{title}</span>, count])}
          />
          {!sources.length && <Empty>Nothing is stored for this project yet.</Empty>}
        </Card>
      </div>
    </>
  );
}

const Ranking = ({ rows }: { rows: [label: VNode, count: number][] }): VNode => (
  <>
    {rows.map(([label, count]) => (
      <div class="rank">
        {label}
        <i style={{ width: `${(100 * count) / (rows[0]?.[1] || 1)}%` }} />
        <span>{count.toLocaleString()}</span>
      </div>
    ))}
  </>
);

function Activity({ first, last }: { first: string; last: string }): VNode {
  const isDaily = addDays(first, MOST_DAYS) > last;
  const startOf = (day: string): string => (isDaily ? day : mondayOf(day));
  const agentsAt = new Map<string, string[]>();
  for (
    let day = startOf(last);
    day >= mondayOf(first) && agentsAt.size < MOST_WEEKS;
    day = addDays(day, isDaily ? -1 : -7)
  )
    agentsAt.set(day, []);
  for (const session of data.sessions)
    for (const start of new Set(daysOf(session).map(startOf))) agentsAt.get(start)?.push(session.source);
  const bars = [...agentsAt].reverse();
  const most = Math.max(...bars.map(([, names]) => names.length));
  const labelEvery = isDaily ? 7 : Math.ceil(bars.length / DATE_LABELS);
  return (
    <Card
      title={`Sessions by ${isDaily ? 'day' : 'week'}`}
      more={
        <div class="facts">
          {agents.map((name) => (
            <Agent name={name} />
          ))}
        </div>
      }
    >
      <div class="chart" data-most={most}>
        {bars.map(([day, names], at) => {
          const counts = tally(names).sort(([a], [b]) => agents.indexOf(a) - agents.indexOf(b));
          const shares = counts.map(([name, count]) => `, ${count} ${titleOf(name)}`).join('');
          const label = `${isDaily ? '' : 'Week of '}${formatDay(day)}: ${plural(names.length, 'session')}${shares}`;
          return (
            <a href={linkTo('sessions', weekOf(day))} title={label} aria-label={label} tabIndex={names.length ? 0 : -1}>
              {counts.map(([name, count]) => (
                <i class={colourOf(name)} style={{ height: `${(100 * count) / most}%` }} />
              ))}
              {at % labelEvery === 0 && <time>{formatDay(day, { day: 'numeric', month: 'short' })}</time>}
            </a>
          );
        })}
      </div>
      <p class="hint">Choose a bar to see what was done that week.</p>
    </Card>
  );
}
