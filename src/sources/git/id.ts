import { shortHash } from '../../text/hash.ts';

/** How many digits of a commit's hash its id holds. */
export const ID_DIGITS = 10;

/** The id of a commit's memory, from its hash. Fewer than `ID_DIGITS` digits give only the start of the id. */
export const commitId = (hash: string): string => `git-${hash.slice(0, ID_DIGITS)}`;

/** The start of a commit's hash, from the id of its memory or of a piece of that. */
export const hashInId = (id: string): string => id.slice(commitId('').length).slice(0, ID_DIGITS);

/** How a revert names a commit by its subject. It holds none of the words, since a reference is not masked. */
export const subjectReference = (subject: string): string => `subject-${shortHash(subject)}`;
