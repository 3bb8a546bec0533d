const BLOCK_BYTES = 128 * 1024;

/** A zstd block: type 0 is stored, 1 a run of one byte, 2 compressed. */
export function zstdBlock(type, size, body, last) {
  const header = Buffer.alloc(3);
  header.writeUIntLE((size << 3) | (type << 1) | Number(last), 0, 3);
  return Buffer.concat([header, Buffer.from(body)]);
}

/** A frame around ready blocks, with a 2 MB window unless told, and room for a checksum. */
export const zstdFrameOf = (blocks, window = 0x58) =>
  Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x04, window]), ...blocks, Buffer.alloc(4)]);

/** A zstd frame that stores `text` without compressing it, so that tests need no compressor. */
export function zstdFrame(text, blockBytes = BLOCK_BYTES) {
  const bytes = Buffer.from(text);
  const blocks = [];
  for (let at = 0; at === 0 || at < bytes.length; at += blockBytes) {
    const body = bytes.subarray(at, at + blockBytes);
    blocks.push(zstdBlock(0, body.length, body, at + blockBytes >= bytes.length));
  }
  // The decoder shifts its whole window after each block, so tiny blocks get the smallest window, of 1 KB.
  return zstdFrameOf(blocks, blockBytes <= 1024 ? 0 : undefined);
}

/** Sixty records as the zstd program compresses them, with Huffman-coded literals and matches. */
export const COMPRESSED = {
  texts: Array.from({ length: 60 }, (_, n) => `order ${n * n} was packed by robot ${n % 7}`),
  frame: Buffer.from(
    'KLUv/QRoTQcAAk8kGJA5HdjXIhZWkLDtbnQkuyWZZJKC+lcBDjwuv+rcerGsVOf16NSUlPQSWUmuqXrUnqyV+jqeD/2EPCfRyRpt8178ldbyRt' +
      '4hukT+iI4+Psk1eXLrn9jVfEybyHy5dae3WvvjnTZZEpHHP/9lVp91NQloIHQ0y2BhjsXgKCgGguBwIASJgw5GKTALEkAahdIgjEKoEZAclu9/' +
      'B4AzSg8S+B0EYgQxAofg7w969Xarl2+3Pr1Bm65JaXKmZdIY00sssslkThj4ErtkS2SJV1IliBI+CU3ks7ZHA95t+9P7ej/VrWHTWAUDAPdQ',
    'base64',
  ),
};
