// One page of a database, as https://sqlite.org/fileformat2.html describes it.
const TABLE_LEAF = 13;
const CELL_COUNT_AT = 3;
const CELL_POINTERS_AT = 8;

// Seven bits a byte, and a high bit on each byte but the last.
function readVarint(page: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; at < start + 7; at++) {
    const byte = page.readUInt8(at);
    value = value * 128 + (byte & 127);
    if (byte < 128) return [value, at + 1];
  }
  throw new RangeError('A number in the page is too large');
}

/** The ids of the rows on a table's leaf. Any other page has none. Throws if the page is damaged. */
export function leafRowIds(page: Buffer): number[] {
  if (page[0] !== TABLE_LEAF) return [];
  return Array.from({ length: page.readUInt16BE(CELL_COUNT_AT) }, (_, cell) => {
    // A cell starts with the size of its row, and then the id.
    const [, idAt] = readVarint(page, page.readUInt16BE(CELL_POINTERS_AT + 2 * cell));
    return readVarint(page, idAt)[0];
  });
}
