/** How many digits of a commit's hash its id holds. */
export const ID_DIGITS = 10;

/** The id of a commit's memory, from its hash or from at least `ID_DIGITS` digits of it. */
export const commitId = (hash: string): string => `git-${hash.slice(0, ID_DIGITS)}`;
