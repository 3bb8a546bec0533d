/** The spelling under which tags are compared: lower case, with one hyphen for each run of spaces or hyphens. */
export const normalizeTag = (tag: string): string =>
  tag
    .normalize('NFC')
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '-');
