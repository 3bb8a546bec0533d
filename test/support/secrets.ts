import fc from 'fast-check';

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';
export const BASE62 = LOWER + LOWER.toUpperCase() + DIGITS;

/** Makes up secrets of each kind. One seed always gives the same ones, and no secret has to be written out. */
export function secretMaker(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat(2 ** 30)), { seed, numRuns: 50_021 });
  let used = 0;
  const pick = (choices) => choices[numbers[used++ % numbers.length] % choices.length];
  const draw = (alphabet, length) => Array.from({ length }, () => pick(alphabet)).join('');
  const hex = (length) => draw(`${DIGITS}abcdef`, length);
  const word = () => pick(['summer', 'falcon', 'marmalade', 'lighthouse', 'penguin', 'orchard', 'thunder']);
  const capital = () => word().replace(/^./, (letter) => letter.toUpperCase());
  const keys = {
    hex: () => hex(pick([32, 40, 64])),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join('-'),
    base62: () => draw(BASE62, pick([20, 24, 32, 40])),
    base64: () => `${draw(`${BASE62}+/`, 43)}=`,
    base64url: () => draw(`${BASE62}-_`, 43),
  };
  const passwords = {
    generated: () => draw(BASE62, 3) + pick('!#%^*;&') + draw(BASE62, 5) + pick(DIGITS) + draw(BASE62, pick([2, 6])),
    human: () => pick([word, capital])() + draw(DIGITS, pick([2, 4])) + pick(['', '!']),
  };
  return { draw, keys, passwords, word: () => word() + word() };
}
