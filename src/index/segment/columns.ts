// A column has one value a row. Memory is slow to get, so whole numbers are kept in as few bytes as the largest needs.
export type WholeNumbers = Uint8Array | Uint16Array | Uint32Array;
export type Column = WholeNumbers | Float64Array;

export interface Columns {
  time: Float64Array;
  idHash: Float64Array;
  textHash: Float64Array;
  position: WholeNumbers;
  /** Places in the lists of traits and of provenances. */
  traits: WholeNumbers;
  provenance: WholeNumbers;
  /** The words of its content. */
  length: WholeNumbers;
  piece: WholeNumbers;
  step: WholeNumbers;
  /** The bits of `text/cues.ts`. */
  cues: WholeNumbers;
}

export type ColumnName = keyof Columns;

const FLOATS: ColumnName[] = ['time', 'idHash', 'textHash'];
export const COLUMN_NAMES: ColumnName[] = [
  ...FLOATS,
  'position',
  'traits',
  'provenance',
  'length',
  'piece',
  'step',
  'cues',
];

export const createWholeNumbers = (count: number, largest: number): WholeNumbers =>
  new (largest < 2 ** 8 ? Uint8Array : largest < 2 ** 16 ? Uint16Array : Uint32Array)(count);

/** An empty column that can hold values up to `largest`. */
export const createColumn = <Name extends ColumnName>(name: Name, count: number, largest: number): Columns[Name] =>
  (FLOATS.includes(name) ? new Float64Array(count) : createWholeNumbers(count, largest)) as Columns[Name];

/** The largest of a column's values, if they are whole numbers. */
export const findLargest = (name: ColumnName, values: number[]): number =>
  FLOATS.includes(name) ? 0 : values.reduce((most, value) => Math.max(most, value >>> 0), 0);

/** The bytes of a column, in place. */
export const viewBytes = ({ buffer, byteOffset, byteLength }: Column): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
