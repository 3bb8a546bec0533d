/** The spelling under which a memory's type is kept and compared: `Decision.` and `ｄｅｃｉｓｉｏｎ` are `decision`. */
export function normalizeType(type: string): string {
  const name = type.normalize('NFKC').trim().toLowerCase();
  return name.endsWith('.') ? name.replace(/(?<=\p{L})\.$/u, '') : name;
}
