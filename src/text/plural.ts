/** A count with its noun: `1 memory`, `1,200 memories`. */
export function plural(count: number, noun: string): string {
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${digits} ${count === 1 ? noun : `${noun.replace(/(?<![aeiou])y$/, 'ie').replace(/ch$/, 'che')}s`}`;
}
