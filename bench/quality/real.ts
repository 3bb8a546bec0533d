// Recall on real coding history, through the built CLI. docs/ranking.md has the method.

import type { BatchData } from '../../src/library.ts';
import { withIndex } from '../../src/memory/open.ts';
import { plainBm25 } from './plain-bm25.ts';
import { isRight, type Objective, type RealSet } from './real-sets.ts';

/** For each query, the contents of its ten results. */
type Engine = (queries: string[]) => string[][];

/** How one objective fared. */
export interface Outcome {
  category: string;
  'hit@5': boolean;
  'hit@10': boolean;
  found: boolean;
  shown?: boolean;
}

export const FIGURES = ['hit@5', 'hit@10', 'found', 'shown'] as const;
const BATCH = 100;

/** The built CLI, with default ranking. A failed search or an unread store stops the benchmark. */
export const searchEngine =
  ({ box, options }: Pick<RealSet, 'box' | 'options'>): Engine =>
  (queries) =>
    Array.from({ length: Math.ceil(queries.length / BATCH) }, (_, at) =>
      queries.slice(at * BATCH, (at + 1) * BATCH),
    ).flatMap((batch) => {
      const input = JSON.stringify({ searches: batch.map((query) => ({ query })) });
      const data: BatchData = box.recall('search', '--input', '-', { ...options, input });
      if (data.errors.length) throw new Error(data.errors[0]?.message);
      return data.results.map((entry) => {
        if (!entry.ok) throw new Error(entry.error.message);
        return entry.data.results.map(({ content }) => content);
      });
    });

/** Plain BM25 over the same rows that the product searches. */
export async function baselineEngine({ options }: RealSet): Promise<Engine> {
  const texts = await withIndex({ project: options.cwd, env: options.env }, ({ corpus }) =>
    [...corpus.sequence].filter((row) => corpus.visibility[row] === 1).map((row) => corpus.stored(row).content),
  );
  const search = plainBm25(texts);
  return (queries) => queries.map(search);
}

export function outcomesOf(objectives: Objective[], engine: Engine): Outcome[] {
  const lists = engine(objectives.flatMap(({ objective, searches }) => [objective, ...searches]));
  return objectives.map((objective) => {
    const ranks = lists
      .splice(0, 1 + objective.searches.length)
      .map((list) => list.findIndex((text) => isRight(objective, text)));
    const [own = -1, ...others] = ranks;
    return {
      category: objective.category,
      'hit@5': own >= 0 && own < 5,
      'hit@10': own >= 0,
      found: others.some((rank) => rank >= 0),
    };
  });
}

/** The product's outcomes, with whether `explore --text` shows the evidence at its default size. */
export function productOutcomes(set: RealSet): Outcome[] {
  return outcomesOf(set.objectives, searchEngine(set)).map((outcome, at) => {
    const asked = set.objectives[at] as Objective;
    const request = { objective: asked.objective, explore: asked.searches.map((query) => ({ query })) };
    const { status, stdout, stderr } = set.box.run(
      'recall',
      ['explore', '--text', JSON.stringify(request)],
      set.options,
    );
    if (status !== 0) throw new Error(stderr);
    return { ...outcome, shown: isRight(asked, stdout) };
  });
}

/** The same set for someone who has only the clone. */
export const withEmptyHome = (set: RealSet): RealSet => ({ ...set, options: { ...set.options, env: set.box.env } });
