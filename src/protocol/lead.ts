import { ROLES } from '../contract/roles.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Traits } from '../index/row.ts';
import { idOfRow } from '../search/memory-of.ts';
import { findBeside, promptOf } from '../search/ranking/context.ts';
import { bestPassage, formatExcerpt } from '../text/passage.ts';
import type { SpotFinder } from '../text/snippet.ts';
import type { Candidate } from './types.ts';

/** The turn that a turn replies to, in `size` characters. With no match, a reply to the agent shows the agent's last words. */
export function findLead(corpus: Corpus, row: number, size: number, findSpots?: SpotFinder): Candidate['replies_to'] {
  const lead = findLeadRow(corpus, row);
  if (lead === undefined) return undefined;
  const { content } = corpus.stored(lead);
  const found = findSpots?.(content) ?? [];
  const showsEnd = !found.length && ROLES[corpus.facet(row).role].isPersons;
  const spots = showsEnd ? [{ start: content.length - 1, end: content.length, key: '', weight: 1 }] : found;
  return { id: idOfRow(corpus, lead), excerpt: formatExcerpt(content, bestPassage(content, spots, size)) };
}

const isNoCommand = ({ type }: Traits): boolean => type !== 'command';
const isRefusedOrNoCommand = (traits: Traits): boolean => traits.role === 'refused' || isNoCommand(traits);

// The agent's last words for the person's, and else the error before it or its prompt.
function findLeadRow(corpus: Corpus, row: number): number | undefined {
  const { isPersons } = ROLES[corpus.facet(row).role];
  const open = corpus.visibility;
  const test = corpus.facet(row).type === 'error' ? undefined : isPersons ? isRefusedOrNoCommand : isNoCommand;
  const other = findBeside(corpus, row, -1, open, test);
  if (other >= 0) {
    const { type, role } = corpus.facet(other);
    const isLead = isPersons
      ? role === 'refused' || ['assistant', 'plan'].includes(type)
      : ['error', 'command'].includes(type);
    if (isLead) return other;
  }
  return isPersons ? undefined : promptOf(corpus, row, open);
}
