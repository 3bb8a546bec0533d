/** Whether a shell takes this text as one word without quotes. */
export const isBare = (text: string): boolean => /^[\p{L}\p{M}\p{N}_./:@+,=~-]+$/u.test(text);

export const singleQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
