// Beside its words, a row is indexed under keys: exact values by which other rows and filters find it.

import { holdsFailure } from '../sessions/failure.ts';
import { findSymptoms } from '../sessions/symptoms.ts';
import type { MadeCommit } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import type { Row, Stored } from './row.ts';

/** No word starts with this, so keys and words share one dictionary. */
const MARK = '\x01';
/** Git abbreviates a hash to no fewer digits. */
const HASH_DIGITS = 7;

/** A key ends in this in the dictionary. */
export const KEY_END = ' ';

export const fileKey = (path: string): string => `${MARK}f${path}`;
export const renameKey = (to: string, from = ''): string => `${MARK}r${to}\0${from}`;
export const hashKey = (hash: string): string => `${MARK}h${hash.slice(0, HASH_DIGITS)}`;
/** A forge puts the pull request's number after the subject of the commit that it squashes. */
export const subjectKey = (subject: string): string => `${MARK}s${shortHash(subject.replace(/ \(#\d+\)$/, ''))}`;
export const pullRequestKey = (number: number): string => `${MARK}n${number}`;
export const failureKey = (signature: string): string => `${MARK}e${signature}`;
export const planKey = (plan: string): string => `${MARK}p${plan}`;

/** Marks a row that has a word too long to be indexed whole. */
export const LONG_WORD_KEY = `${MARK}l`;

/** The keys of a commit, on its own row and on the exchange that made it. */
export const commitKeys = ({ hash, subject, pullRequest }: MadeCommit): string[] => [
  ...(hash ? [hashKey(hash)] : []),
  ...(subject ? [subjectKey(subject)] : []),
  ...(pullRequest ? [pullRequestKey(pullRequest.number)] : []),
];

/** How forges number the commit that merges a pull request: before or after its subject or, in GitLab, on its last line. */
const NUMBER_IN_SUBJECT = /^Merged? (?:pull request|PR) #?(\d+)\b|\((?:pull request )?[#!](\d+)\)$/;
const NUMBER_IN_BODY = /^See merge request \S*!(\d+)$/m;

/** The commit that a row is. Its id ends in the start of its hash. */
export function asCommit({ id, title = '', content }: Stored): MadeCommit {
  const [, first, last] = NUMBER_IN_SUBJECT.exec(title.trim()) ?? NUMBER_IN_BODY.exec(content) ?? [];
  const number = Number(first ?? last);
  return { hash: id.slice(id.indexOf('-') + 1), subject: title, pullRequest: number ? { number } : undefined };
}

export function listKeys({ facet: { kind, type }, stored, step }: Row): string[] {
  const isFailure = kind === 'turn' && (type === 'error' || (type === 'user' && holdsFailure(stored.content)));
  return [
    ...(step === 0 ? listLinkKeys(stored, kind === 'commit') : []),
    ...(isFailure ? findSymptoms(stored.content).map(({ signature }) => failureKey(signature)) : []),
  ];
}

function listLinkKeys(stored: Stored, isCommit: boolean): string[] {
  const { files = [], renames = [], madeCommits = [], approvedPlan } = stored;
  return [
    ...files.map(fileKey),
    ...renames.map(([from, to]) => renameKey(to, from)),
    ...(isCommit ? [asCommit(stored)] : madeCommits).flatMap(commitKeys),
    ...(approvedPlan ? [planKey(approvedPlan)] : []),
  ];
}

/** Each part of a compound has at least this many letters. */
export const SHORTEST_COMPOUND_PART = 4;
/** Shorter words are seldom compounds, and far more frequent. */
const SHORTEST_COMPOUND = 10;

/** A word without the letters in which a plural or a case usually ends. The English stemmer treats long words differently. */
export const withoutInflection = (word: string): string => word.replace(/[ens]{1,3}$/, '');

/** What the keys of the long words that end like this one start with. Each goes on with its own word. */
export const compoundKey = (word: string): string =>
  `${MARK}c${withoutInflection(word).slice(-SHORTEST_COMPOUND_PART)}\0`;

export const mayBeCompound = (word: string): boolean => word.length >= SHORTEST_COMPOUND && /^\p{L}+$/u.test(word);
