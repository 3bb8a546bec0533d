import type { VNode } from 'preact';
import { plural } from '../../text/display.ts';
import type { Item } from '../types.ts';
import { data, formatMinute, linkTo, type Query, titleOf } from './data.ts';
import { Missing } from './notes.tsx';
import { asWord, Command, CommitLine, Fold, Heading, Id, Notices, Text } from './parts.tsx';
import { RecallBody } from './recalls.tsx';
import { SessionFacts } from './sessions.tsx';

const SPEAKERS: Query = { user: 'User', answer: "User's answer" };
/** These run to pages, and are folded. */
const ASIDES: Query = { plan: 'Plan', finding: "A subagent's report", summary: 'Summary' };

/** Every turn of an imported session has this notice, so it is shown once. */
const isOrigin = ({ code }: { code: string }): boolean => code === 'imported';
const isStep = ({ type }: Item): boolean => type === 'command' || type === 'error';

/** Splits a list before each item that opens a group. */
function split<T>(items: T[], opens: (item: T, before: T) => boolean): [T, ...T[]][] {
  const groups: [T, ...T[]][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && !opens(item, group.at(-1) as T)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** One session, as a conversation. `at` names the turn to show. */
export function Conversation({ query: { id, at } }: { query: Query }): VNode {
  const session = data.sessions.find((each) => each.id === id);
  if (!session) return <Missing />;
  const { title, source, resume, files, turns, recalls } = session;
  const origin = turns[0]?.notices?.find(isOrigin);
  const recallsAt = (turn: Item): VNode[] =>
    recalls
      .filter((recall) => recall.turn === turn.id)
      .map((recall) => (
        <div class="recalled">
          <RecallBody recall={recall} />
        </div>
      ));
  return (
    <div class="reading" key={id}>
      <Heading title={title}>
        <SessionFacts session={session} />
      </Heading>
      {origin && <p class="notice">{origin.message}</p>}
      {resume && (
        <Command
          label="Resume"
          text={(resume.directory ? `cd ${asWord(resume.directory)} && ` : '') + resume.command}
        />
      )}
      {files.length > 0 && (
        <Fold class="steps" summary={`${plural(files.length, 'file')} changed`}>
          {files.map((file) => (
            <a class="line" href={linkTo('sessions', { file })}>
              <code>{file}</code>
            </a>
          ))}
        </Fold>
      )}
      {split(turns, ({ type }) => type === 'user').map((exchange) => (
        <section class="exchange">
          {split(exchange, (turn, before) => !isStep(turn) || !isStep(before)).map((group) => (
            <>
              <Turns group={group} agent={titleOf(source)} at={at} />
              {group.flatMap(recallsAt)}
            </>
          ))}
          {exchange
            .flatMap(({ commits = [] }) => commits)
            .map((commit) => (
              <CommitLine id={commit} />
            ))}
        </section>
      ))}
    </div>
  );
}

/** One message, or a run of commands and failures. */
function Turns({ group, agent, at }: { group: [Item, ...Item[]]; agent: string; at: string | undefined }): VNode {
  const [first] = group;
  const turns = group.map((turn) => (
    <article class={`turn by-${turn.type}`} aria-current={turn.id === at} tabIndex={turn.id === at ? -1 : undefined}>
      {!isStep(turn) && (
        <div class="facts">
          <b>{SPEAKERS[turn.type] ?? agent}</b>
          <time>{formatMinute(turn.time)}</time>
        </div>
      )}
      <Notices item={{ ...turn, notices: turn.notices?.filter((notice) => !isOrigin(notice)) }} />
      <Text item={turn} />
      {turn.exit_code && <p class="failed hint">Exit code {turn.exit_code}</p>}
      <Id id={turn.id} />
    </article>
  ));
  const summary = isStep(first) ? <StepsSummary steps={group} /> : ASIDES[first.type];
  const isWanted = group.some(({ id }) => id === at);
  return summary ? (
    <Fold key={isWanted} class="steps" summary={summary} isOpen={isWanted}>
      {turns}
    </Fold>
  ) : (
    (turns[0] as VNode)
  );
}

function StepsSummary({ steps }: { steps: Item[] }): VNode {
  const commands = steps.filter(({ type }) => type === 'command');
  const failures = steps.length - commands.length;
  return (
    <>
      {commands.length > 0 && <span>{plural(commands.length, 'command')}</span>}
      {failures > 0 && <span class="failed">{plural(failures, 'failure')}</span>}
      <code class="line">{steps[0]?.text.split('\n', 1)}</code>
    </>
  );
}
