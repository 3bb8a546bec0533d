/** Keys with their values. JSON's strings, numbers and lists are TOML's too, but for a raw DEL. */
export const tomlPairs = (fields: Record<string, string | number | string[]>): string =>
  Object.entries(fields)
    .map(([key, value]) => `${key} = ${JSON.stringify(value).replaceAll('\u007f', '\\u007f')}\n`)
    .join('');
