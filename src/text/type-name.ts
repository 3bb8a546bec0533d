/** The spelling under which a memory's type is kept and compared: `Decision.` and `ｄｅｃｉｓｉｏｎ` are `decision`. */
export const normalizeType = (type: string): string =>
  type
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/(?<=\p{L})\.$/u, '');
