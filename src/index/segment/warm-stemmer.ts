import { stemOf } from '../../text/stem.ts';

// The endings that Porter2 has rules for, and openings of each length and kind that it tells apart.
const ENDINGS = `s sses ied ies us ss eed eedly ed edly ing ingly ated bled tted y tional enci anci abli entli izer
  ization ational ation ator alism aliti alli fulness ousli ousness iveness iviti biliti bli ogi logi fulli lessli li
  alize icate iciti ical ful ness ative al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize sion
  tion e l ll`;
const OPENINGS = 'a ab ho hop yay delimit gener commun arsen inn out exc cann herr earr proc succ';

/**
 * Takes the stemmer through its rules. It is one large function, which V8 otherwise compiles anew whenever a word
 * reaches a rule for the first time. That took half a second of a large first call.
 */
export function warmStemmer(): void {
  for (const opening of ['', ...OPENINGS.split(' ')]) {
    for (const ending of ENDINGS.split(/\s+/)) stemOf(opening + ending);
  }
}
