import type { Document } from '../../readers/markdown/document.ts';
import { readTextField } from '../../readers/markdown/fields.ts';
import {
  findReferences,
  PARTLY,
  parseStatus,
  REVERTED,
  STRUCK,
  storedSuccession,
  tidySuccession,
} from '../../readers/markdown/succession.ts';
import type { Reference, Succession } from '../source.ts';
import { findLabelledValues } from './prose.ts';

/** One statement that a record supersedes others, or is superseded by them. */
interface Claim {
  direction: 'supersedes' | 'supersededBy';
  references: Reference[];
}

const PASSIVE = String.raw`(?:super[sc]eded|replaced|obsoleted|deprecated|withdrawn|cancell?ed|${REVERTED.source})[*_]{0,2}(?: in part| partly| partially)?(?: on [\w ,-]{6,20}?)?[ _-](?:by|in favou?r of)|(?:${REVERTED.source}) in(?! part)`;
const ACTIVE = 'super[sc]edes|replaces|obsoletes|reverts|reverses|revokes|rescinds|overturns';
const VERB = new RegExp(String.raw`\b(?:(${PASSIVE})|${ACTIVE})\b`, 'gi');
const NOT_A_FACT = /\b(?:not|never|can|cannot|may|might|could|would|will|should|if|when|until|unless)\b|n't/i;
const WHOLE_RECORD =
  /^(?:it|this(?: (?:adr|record|decision|document|proposal|rfc|one))?)(?: (?:is|was|has|been|now|also|since|fully|hereby))*$/i;
const LEAD_IN = /^(?:status|note|update|warning|important|accepted|approved|deprecated|now|and|but)\b/i;
const NOT_IN_FORCE = /^[^a-z]*(?:proposed|draft)\b/i;

/** What a record says of its place in a succession: in its frontmatter, its status, or a sentence about itself. */
export function readSuccession(document: Document, lines: string[]): Succession | undefined {
  const stored = storedSuccession(document);
  const statusLines = findLabelledValues(lines, /status/);
  const written = [readTextField(document.fields.status) ?? '', ...statusLines].filter(Boolean);
  const status = stored.status ?? statusLines.map(parseStatus).findLast(Boolean);
  const claims = [...(stored.status ? statusLines : written), ...splitStatements(lines)].flatMap((text) =>
    findClaims(text.replace(STRUCK, '')),
  );
  const named = (direction: Claim['direction']): Reference[] => [
    ...(stored[direction] ?? []),
    ...claims.filter((claim) => claim.direction === direction).flatMap((claim) => claim.references),
  ];
  // A record that was never adopted displaces nothing.
  const isAdopted = status !== 'rejected' && !(written.length > 0 && isProposal(written));
  return tidySuccession({
    supersedes: isAdopted ? named('supersedes') : [],
    supersededBy: named('supersededBy').map((to) => (status === 'partly superseded' ? { ...to, partly: true } : to)),
    status,
    alias: stored.alias,
  });
}

const isProposal = (written: string[]): boolean =>
  NOT_IN_FORCE.test(written[0] ?? '') && !written.some((line) => /\b(?:accepted|approved)\b/i.test(line));

// Each sentence. A line that ends before its reference, as a wrapped line or a heading does, takes the next.
function splitStatements(lines: string[]): string[] {
  const filled = lines.filter((line) => line.trim());
  return filled.flatMap((line, at) => {
    const whole = /(?:by|edes|replaces|reverts)[:*_]{0,3}$/i.test(line) ? `${line} ${filled[at + 1] ?? ''}` : line;
    return whole.split(/(?<=[a-z)\]][.!?;][*_]{0,2}) (?=[*_]{0,2}[A-Z])/);
  });
}

function findClaims(statement: string): Claim[] {
  const verbs = [...statement.matchAll(VERB)].slice(0, 4);
  const subject = statement.slice(0, verbs[0]?.index ?? 0);
  const extent = verbs.length > 0 ? judgeExtent(subject) : undefined;
  if (!extent) return [];
  return verbs.map((verb, at) => {
    const object = statement.slice(verb.index + verb[0].length, verbs[at + 1]?.index);
    const direction = verb[1] ? 'supersededBy' : 'supersedes';
    const saysPartly = PARTLY.test(subject + verb[0] + object.replace(/\[[^\]]{0,200}\]\([^)]{0,400}\)/g, ' '));
    const partly = saysPartly || (extent === 'part' && direction === 'supersededBy') ? { partly: true } : {};
    // Much is undone that is no decision, as in `These steps are reversed in [the guide](guide.md)`.
    const needsNumber = extent === 'part' && REVERTED.test(verb[0].toLowerCase());
    const objects = findReferencesAfterVerb(object).filter((to) => !needsNumber || /(?:^|\/)(?:adr\W?)?\d/i.test(to));
    return { direction, references: objects.map((to) => ({ to, ...partly })) };
  });
}

// Whether the words before the verb speak of this record, of something in it, or of neither.
function judgeExtent(subject: string): 'whole' | 'part' | undefined {
  if (NOT_A_FACT.test(subject) || findReferences(subject).length > 0) return undefined;
  let words = subject
    .replace(new RegExp(PARTLY, 'gi'), ' ')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();
  while (LEAD_IN.test(words)) words = words.replace(LEAD_IN, '').trim();
  if (words === '' || WHOLE_RECORD.test(words)) return 'whole';
  return /\b(?:this|these|above|below)\b/i.test(words) ? 'part' : undefined;
}

// The references must follow the verb closely: `replaces cron, as [the guide](guide.md) says` names no record.
function findReferencesAfterVerb(object: string): string[] {
  const rest = object.replace(new RegExp(PARTLY, 'gi'), '').replace(/^[\s:*_|`#()-]+/, '');
  const number = /^\d{1,5}(?![\da-z-]| [a-z])/.exec(rest)?.[0];
  const opensWithOne =
    /^(?:(?:the|our|earlier|previous|decision|record|in|of) ){0,4}(?:\[|ADR|\d|\S+\.(?:md|rst|adoc|txt))/i.test(rest);
  const found = opensWithOne
    ? findReferences(rest.split(/\b(?:see|which|because|but)\b(?![^[(]{0,200}[\])])/)[0] ?? '')
    : [];
  return found.length === 0 && number ? [number] : found;
}
