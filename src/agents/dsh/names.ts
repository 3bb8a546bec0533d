const LONGEST_KEY = 251;
const LOG = /^session(?:\.v(\d+))?\.jsonl(\.zstd)?$/;

/** A text as DSH spells it in a folder's name. */
export const escapeName = (text: string): string =>
  text.replace(/[^\w.-]/g, (unit) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`);

/** The text for which a folder is named. */
export const unescapeName = (name: string): string =>
  name.replace(/~([\dA-F]{4})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** The name of a working directory's folder. Several directories can give one name. */
export function toFolderName(directory: string): string {
  const key = escapeName(directory.replace(/[/\\:]+/g, '-')).replace(/^-+/, '') || 'root';
  return `--${key.slice(0, LONGEST_KEY)}--`;
}

/** The log to read among a session's files: an upgrade leaves the older versions beside the new one. */
export function newestLog(names: string[]): string | undefined {
  let newest: { name: string; rank: number } | undefined;
  for (const name of names) {
    const match = LOG.exec(name);
    const rank = Number(match?.[1] ?? 0) * 2 + (match?.[2] ? 1 : 0);
    if (match && rank > (newest?.rank ?? -1)) newest = { name, rank };
  }
  return newest?.name;
}
