/** The spelling under which tags are compared: plain lower-case letters, with one hyphen for each run of spaces or hyphens. */
export const normalizeTag = (tag: string): string =>
  tag
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '-');
