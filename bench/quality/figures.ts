import floors from './floors.json' with { type: 'json' };

/** Figures in percent: by the name of a row in a table, and then by the name of its column. */
export type Figures = Record<string, Record<string, number>>;

/** The share of items that pass, in percent with one decimal. */
export const percent = <T>(items: T[], passes: (item: T) => boolean | undefined): number =>
  Math.round((1000 * items.filter(passes).length) / items.length) / 10;

/** A figure, with its baseline's in brackets if there is one. */
export const cell = (own: number | undefined, baseline?: number): string =>
  own === undefined ? '' : own.toFixed(1) + (baseline === undefined ? '' : ` (${baseline.toFixed(1)})`);

/** A sentence for each figure that is under its floor, or was not measured. */
export const shortfalls = (measured: Figures): string[] =>
  Object.entries(floors as Figures).flatMap(([row, columns]) =>
    Object.entries(columns).flatMap(([column, floor]) => {
      const figure = measured[row]?.[column];
      return figure !== undefined && figure >= floor
        ? []
        : `${row}: ${column} is ${figure ?? 'not measured'}, under its floor of ${floor}.`;
    }),
  );
