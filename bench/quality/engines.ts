import MiniSearch from 'minisearch';
import type { BatchData } from '../../src/library.ts';
import type { Item, Trial } from './trials.ts';

const BATCH = 100;

/** For each question of a trial, the items found, best first. */
export type Engine = (trial: Trial) => Item[][];

/** The built CLI, with default ranking. A failed search or an unread store stops the benchmark. */
export const recallEngine: Engine = ({ box, options, questions, itemOf }) => {
  const lists: Item[][] = [];
  for (let at = 0; at < questions.length; at += BATCH) {
    const searches = questions.slice(at, at + BATCH).map(({ text }) => ({ query: text, ...options }));
    const data: BatchData = box.recall('search', '--input', '-', { input: JSON.stringify({ searches }) });
    if (data.errors.length) throw new Error(data.errors[0]?.message);
    for (const entry of data.results) {
      if (!entry.ok) throw new Error(entry.error.message);
      lists.push(entry.data.results.map(itemOf));
    }
  }
  return lists;
};

/** MiniSearch with its defaults, one document an item. */
export const miniSearchEngine: Engine = ({ items, questions }) => {
  const index = new MiniSearch({ fields: ['text'] });
  index.addAll(items.map(({ text }, id) => ({ id, text })));
  return questions.map(({ text }) =>
    index
      .search(text)
      .slice(0, 10)
      .map(({ id }) => items[id] as Item),
  );
};
