/** Numbers from 0 to 1 that depend on the seed alone. */
export function randomFrom(seed: number): () => number {
  let state = seed || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

// The most frequent words are real ones, so that plain questions meet long postings, as they do in real history.
const HEAD = `the to a and is of in it that for we this with on not be i you as are but so if now test file error at
  can from was use run an when will have by or should all no do change code what fix then after need build how there
  function add check data user did type call one only before new why update value return which does config request
  server database cache queue job retry timeout migration deploy token session index query fail slow decide worker
  about schema lock branch release webhook payment backoff policy connection pool memory leak`.split(/\s+/);
const VOCABULARY = 120_000;
const ONSETS = 'b c d f g h j k l m n p r s t v w br cl dr fl gr pl pr sh st th tr'.split(' ');
const VOWELS = 'a e i o u a e i o ea ou'.split(' ');
const ENDINGS = ['', '', '', 'n', 'r', 'l', 't', 's', 'ed', 'ing', 'tion', 'er'];

/** Prose whose words follow Zipf's law, with the identifiers, paths and numbers of a coding session. */
export function proseFrom(seed: number): (characters: number) => string {
  const random = randomFrom(seed);
  const oneOf = (items: string[]): string => items[Math.floor(random() * items.length)] as string;
  const coined = (rank: number): string =>
    Array.from({ length: rank < 1500 ? 2 : 2 + Math.round(random()) }, () => oneOf(ONSETS) + oneOf(VOWELS)).join('') +
    oneOf(ENDINGS);
  const words = Array.from({ length: VOCABULARY }, (_, rank) => HEAD[rank] ?? coined(rank));
  // The inverse of the cumulative share of 1 / (rank + 1.5).
  const word = (): string => words[Math.floor(1.5 * (VOCABULARY / 1.5) ** random() - 1.5)] as string;
  const rarities = [
    () => `${word()}_${word()}`,
    () => word() + word().replace(/^./, (letter) => letter.toUpperCase()),
    () => `src/${word()}/${word()}.ts`,
    () => String(Math.floor(random() * 10_000)),
  ];
  return (characters) => {
    const length = characters * (0.3 + random() * 1.4);
    let text = '';
    while (text.length < length) {
      const roll = random();
      text += (rarities[Math.floor(roll * 150)] ?? word)() + (roll > 0.93 ? '. ' : roll > 0.88 ? ', ' : ' ');
    }
    return `${text.trimEnd()}${random() < 0.15 ? '?' : ''}`;
  };
}
