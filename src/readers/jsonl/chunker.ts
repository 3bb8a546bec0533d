import { type Chunker, plainChunks } from './chunks.ts';

/** The reader that a file's name calls for. The zstd decoder is loaded only when a file needs it. */
export const chooseChunker = async (path: string): Promise<Chunker> =>
  /\.zstd?$/.test(path) ? (await import('./zstd.ts')).zstdChunks : plainChunks;
