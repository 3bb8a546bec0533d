import type { Reference, Succession } from '../../sources/source.ts';
import { decodeLink } from '../../text/spelling.ts';
import type { Document } from './document.ts';
import { normalizeKeys, readListField, readTextField } from './fields.ts';

export const PARTLY = /\b(?:part(?:ly|ial(?:ly)?)|in part|parts? of)\b/i;
export const STRUCK = /~~[^~]*~~/g;
/** The ways to say that a decision was taken back. */
export const REVERTED =
  /reverted|reversed|revoked|rescinded|repealed|retracted|overturned|overruled|rolled[ -]back|undone/;

const SUCCESSOR = new RegExp(`(?:super[sc]eded|replaced|${REVERTED.source})(?: in part)? by:? (.+)`, 'i');
const LINK = /\[\[(?!\[)([^\]|#\n]{1,200})[^\]\n]{0,200}\]\]|\[([^\]\n]{0,200})\]\(<?([^)>#\n]{0,400})[^)\n]{0,200}\)/;
const FILE = /((?<![\w./-])[\w./-]{1,200}\.(?:mdx?|markdown|rst|adoc|asciidoc|txt))\b/;
const RECORD = /\b(?:ADR|record|decision)s?[ _-]?#?(\d{1,5})\b|\b(0\d{2,4})\b/;
const REFERENCE = new RegExp(`${LINK.source}|${FILE.source}|${RECORD.source}`, 'gi');
const NOTHING = /^(?:none|n\/a|nothing|no|false|-+|[–—])$/i;

/** The records that a stretch of prose points to: by link, by file name, or as `ADR-12` or `0012`. */
export function findReferences(text: string): string[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, wiki, label, target, file, named, padded]) => {
    if (target === undefined) return wiki?.trim() ?? file ?? named ?? padded ?? [];
    return linkedFile(target) ?? findReferences(label ?? '');
  });
}

function linkedFile(link: string): string | undefined {
  const target = link.replace(/ ["'].*/, '').trim();
  const name = target.split(/[/:]/).at(-1) ?? '';
  const file = /^[a-z]+:/i.test(target) ? /^\d.*\.(?:mdx?|rst|adoc|txt)$/i.exec(name)?.[0] : target;
  return file ? decodeLink(file) : undefined;
}

/** What a status such as `Superseded by ADR-12` says of the memory that bears it. */
export function parseStatus(written: string): Succession['status'] {
  const words = written.replace(STRUCK, '').replace(/^[^\p{L}]+/u, '');
  const lead =
    /^(?:(?:accepted|approved|now|part(?:ly|ially)|in part)\b[^\p{L}]*(?:(?:but|then|later) )?){0,3}(rolled[ -]back|\p{L}+)/iu;
  const word = lead.exec(words)?.[1] ?? '';
  if (/^(?:super[sc]eded|replaced)$/i.test(word)) return PARTLY.test(words) ? 'partly superseded' : 'superseded';
  if (new RegExp(`^(?:${REVERTED.source})$`, 'i').test(word))
    return PARTLY.test(words) ? 'partly superseded' : 'reverted';
  if (/^(?:deprecated|obsoleted?|retired)$/i.test(word)) return 'deprecated';
  return /^(?:rejected|withdrawn|declined|abandoned|cancell?ed)$/i.test(word) ? 'rejected' : undefined;
}

/** What the frontmatter says in `supersedes`, `superseded_by` and `status`. */
export function storedSuccession(document: Document): Succession {
  const fields = normalizeKeys(document.fields);
  const written = (readTextField(fields.status) ?? '').slice(0, 1000);
  const status = parseStatus(written);
  const named = status ? SUCCESSOR.exec(written)?.[1] : undefined;
  const successors = readReferenceField(fields.supersededby ?? fields.replacedby ?? fields.revertedby ?? named);
  return {
    supersedes: readReferenceField(fields.supersedes ?? fields.supercedes ?? fields.replaces ?? fields.reverts),
    supersededBy: successors.map((to) => (status === 'partly superseded' ? { ...to, partly: true } : to)),
    status,
    alias: readTextField(fields.tomlid),
  };
}

// One word is an id, a file or a number as it stands. YAML takes the brackets off an unquoted `[[old|label]]`.
const readReferenceField = (value: unknown): Reference[] =>
  readListField(value)
    .filter((item) => !NOTHING.test(item))
    .flatMap((item) => {
      const found = /[\s[]/.test(item) ? findReferences(item) : [];
      const partly = found.length > 0 && PARTLY.test(item) ? { partly: true } : {};
      return (found.length > 0 ? found : [item.replace(/\|.*/, '')]).map((to) => ({ to, ...partly }));
    });

/** A succession without its empty parts, or nothing if that leaves none. */
export function tidySuccession({
  supersedes = [],
  supersededBy = [],
  status,
  alias,
}: Succession): Succession | undefined {
  const distinct = (references: Reference[]): Reference[] =>
    [...new Map(references.toReversed().map((reference) => [reference.to, reference])).values()].reverse();
  const tidy: Succession = {
    ...(supersedes.length > 0 && { supersedes: distinct(supersedes) }),
    ...(supersededBy.length > 0 && { supersededBy: distinct(supersededBy) }),
    ...(status && { status }),
    ...(alias && { alias }),
  };
  return Object.keys(tidy).length > 0 ? tidy : undefined;
}
