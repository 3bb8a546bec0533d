import type { VNode } from 'preact';
import { plural } from '../../text/display.ts';
import type { PageRecall } from '../types.ts';
import { findMemory, formatMinute, linkTo, recalls } from './data.ts';
import { Agent, Card, Empty, Heading, MemoryLink, Paged } from './parts.tsx';

export function Recalls(): VNode {
  const reports = recalls.filter((recall) => 'objective' in recall);
  const rules = recalls.filter((recall) => 'rule' in recall);
  return (
    <>
      <Heading title="Recalls">What memory reached your agents, as their own logs tell</Heading>
      <div class="columns">
        <Card title="Asked for" more={<span class="dim">{plural(reports.length, 'recall')}</span>}>
          <Paged all={reports} show={toRow} />
          {!reports.length && (
            <Empty>No session has recalled anything yet. Ask your agent “what did we decide about …?”</Empty>
          )}
        </Card>
        <Card title="Rules given" more={<span class="dim">{plural(rules.length, 'time')}</span>}>
          <Paged all={rules} show={toRow} />
          {!rules.length && <Empty>No log shows that a hook gave a rule.</Empty>}
        </Card>
      </div>
    </>
  );
}

const toRow = ({ session, ...recall }: (typeof recalls)[number]): VNode => (
  <div class="row">
    <RecallBody recall={recall} />
    <div class="facts">
      <Agent name={session.source} />
      <time>{formatMinute(recall.time)}</time>
      <a class="line" href={linkTo('session', { id: session.id, at: recall.turn })}>
        {session.title}
      </a>
    </div>
  </div>
);

export function RecallBody({ recall }: { recall: PageRecall }): VNode {
  if ('rule' in recall) {
    const rule = recall.rule ? (
      <MemoryLink id={recall.rule} />
    ) : (
      <span>One that has since been changed or removed</span>
    );
    return (
      <p class="related">
        <span class="tag mark">Rule</span>
        {rule}
      </p>
    );
  }
  const { objective, status, ids } = recall;
  return (
    <>
      <p class="title">
        <span class="tag mark">Recall</span> {objective}
      </p>
      {ids.map((id) => (
        <p class="related">
          <span class="tag">{findMemory(id)?.item.type ?? 'gone'}</span>
          <MemoryLink id={id} />
        </p>
      ))}
      {status === 'empty' && <p class="hint">Nothing stored bore on it.</p>}
      {status === 'failed' && <p class="hint failed">It failed, so memory may exist that was not searched.</p>}
    </>
  );
}
