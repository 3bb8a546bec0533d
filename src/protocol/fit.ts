import type { RoundData } from './types.ts';

/** Every agent passes a command's output of this many bytes on whole. */
export const REPLY_BYTES = 9000;

/** The most that a reply may take, and how its size is found: as JSON or as text. */
export interface Budget {
  bytes: number;
  sizeOf(data: RoundData): number;
}

/** How much of the candidates is shown. */
export interface Sizes {
  /** The sentences in all their excerpts. */
  sentences: number;
  title: number;
  /** The most tags, notices and commits on a candidate, and the most errors and warnings. */
  items: number;
}

interface Attempt {
  sizes: Sizes;
  data: RoundData;
  bytes: number;
}

/** What is shortened, in order: its least size, and the share of the budget that may stay unused. */
const CUTS = [
  { name: 'sentences', least: 0, slack: 0.01 },
  { name: 'title', least: 0, slack: 0 },
  { name: 'items', least: 1, slack: 0 },
] as const;

/** Each attempt rules out at least this share of the sizes that are left. */
const LEAST_STEP = 0.1;

/** Shortens excerpts, then titles, then the lists, each no more than it must. No candidate is dropped. */
export function fit(build: (sizes: Sizes) => RoundData, largest: Sizes, { bytes, sizeOf }: Budget): RoundData {
  function attempt(sizes: Sizes): Attempt {
    const data = build(sizes);
    return { sizes, data, bytes: sizeOf(data) };
  }
  let over = attempt(largest);
  if (over.bytes <= bytes) return over.data;
  for (const { name, least, slack } of CUTS) {
    let under = attempt({ ...over.sizes, [name]: least });
    if (under.bytes > bytes) {
      over = under;
      continue;
    }
    // A reply grows about in line with a size, so two attempts tell where to make the next.
    while (over.sizes[name] - under.sizes[name] > 1 && under.bytes <= bytes * (1 - slack)) {
      const share = (bytes * (1 - slack / 2) - under.bytes) / (over.bytes - under.bytes);
      const span = over.sizes[name] - under.sizes[name];
      const step = Math.floor(span * Math.min(Math.max(share, LEAST_STEP), 1 - LEAST_STEP)) || 1;
      const next = attempt({ ...under.sizes, [name]: under.sizes[name] + step });
      if (next.bytes > bytes) over = next;
      else under = next;
    }
    return under.data;
  }
  const message = `The bare list of candidates takes more than ${bytes} bytes. Raise --max-bytes, or lower the limits.`;
  return { ...over.data, warnings: [...over.data.warnings, { code: 'over_budget', message }] };
}
