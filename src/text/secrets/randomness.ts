// For each letter, the letters that often follow it in English and in code. These pairs make up nearly all of real
// words, but only half of random text.
const COMMON_PAIRS = new Set(
  `a:bcdfgiklmnprstuvwxy b:abeijlorstuy c:acehiklorstuy d:adegilorsuvy e:abcdefghilmnpqrstuvwxy f:aefilorstuy
   g:aeghilmnorsu h:aeimortuy i:abcdefgklmnoprstvxz j:aeosu k:aeinsu l:adefiklopstuvy m:abeilmopsuy
   n:acdefgiklmnopstuvy o:abcdfgiklmnoprstuvwx p:adehiloprstuy q:lu r:abcdefgiklmnoprstuvwy s:acehiklmopqstuwy
   t:acehilmoprstuwy u:abcdefgilmnoprst v:aeio w:aehinors x:aceipt y:aeilmnopst z:aeio`
    .split(/\s+/)
    .flatMap((row) => [...row.slice(2)].map((follower) => row[0] + follower)),
);

const LETTERS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
// `v2`, `2026`, `rc1`, `amd64`, `128k` and `01T10` are parts of ordinary names.
const ORDINARY_PART = /^(?:.{0,3}|\d+[A-Za-z]?\d*|(?:[a-z]{1,5}|[A-Z]{1,5})\d{0,4})$/;
const SHORTEST_RANDOM = 8;

function readsAsWord(letters: string): boolean {
  if (letters.length < 3) return false;
  const word = letters.toLowerCase();
  let rarePairs = 0;
  for (let at = 2; at <= word.length; at++) if (!COMMON_PAIRS.has(word.slice(at - 2, at))) rarePairs++;
  return rarePairs <= (word.length - 1) / 5;
}

function isNoise(part: string): boolean {
  if (ORDINARY_PART.test(part)) return false;
  const inWords = (part.match(LETTERS) ?? []).filter(readsAsWord).join('').length;
  return inWords < part.replace(/\d{1,4}\W?$/, '').length / 2;
}

/** Whether a machine seems to have drawn the value: at least half of it reads as neither words nor numbers. */
export function looksRandom(value: string): boolean {
  const noise = value.split(/[-_./:]/).filter(isNoise);
  return noise.join('').length >= Math.max(SHORTEST_RANDOM, value.length / 2);
}
