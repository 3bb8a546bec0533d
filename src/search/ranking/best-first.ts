/** The places that the first band is to hold. Each later band is this many times as large. */
const FIRST_BAND = 400;
const GROWTH = 4;
/** A band ends at the score of this many samples from the top. */
const SAMPLES = 32;

/**
 * The places of the scores above 0, highest first. Few of them are usually wanted, so they are sorted band by band,
 * and a sample says where each band ends. The order does not depend on that sample.
 */
export function* listBestFirst(scores: Float64Array, breakTie: (a: number, b: number) => number): Generator<number> {
  for (let [ceiling, wanted] = [Number.POSITIVE_INFINITY, FIRST_BAND]; ceiling > 0; wanted *= GROWTH) {
    const floor = estimateScore(scores, wanted);
    if (floor >= ceiling) continue;
    yield* findBetween(scores, floor, ceiling).sort(
      (a, b) => (scores[b] as number) - (scores[a] as number) || breakTie(a, b),
    );
    ceiling = floor;
  }
}

// About the score that so many others exceed.
function estimateScore(scores: Float64Array, rank: number): number {
  const stride = Math.ceil(rank / SAMPLES);
  const sample = new Float64Array(Math.floor(scores.length / stride));
  for (let at = 0; at < sample.length; at++) sample[at] = scores[at * stride] as number;
  return sample.sort().at(-SAMPLES) ?? 0;
}

function findBetween(scores: Float64Array, floor: number, ceiling: number): number[] {
  const places: number[] = [];
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] as number;
    if (score > floor && score <= ceiling) places.push(at);
  }
  return places;
}
