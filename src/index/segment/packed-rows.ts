// Copying an object to another thread costs by the field, even by a field that is undefined. So rows travel packed.
import type { Facet, Row, Stored } from '../row.ts';

export type PackedRow = [
  facet: Facet,
  stored: Stored,
  time: number,
  position: number,
  piece: number,
  step: number,
  idHash: number,
  textHash: number,
];

export function packRow({ facet, stored, time, position, piece, step, idHash, textHash }: Row): PackedRow {
  return [facet, withoutUndefined(stored), time, position, piece, step, idHash, textHash];
}

export function unpackRow([facet, stored, time, position, piece, step, idHash, textHash]: PackedRow): Row {
  return { facet, stored, time, position, piece, step, idHash, textHash };
}

function withoutUndefined<T extends object>(fields: T): T {
  const defined = {} as T;
  for (const name in fields) if (fields[name] !== undefined) defined[name] = fields[name];
  return defined;
}
