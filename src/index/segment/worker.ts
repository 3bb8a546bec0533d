// The program of the thread that `threaded-builder.ts` starts. It answers each request, in order.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { INDEX_VERSION } from '../cache/code-versions.ts';
import { Builder } from './builder.ts';
import { unpackRow } from './packed-rows.ts';
import type { Request } from './threaded-builder.ts';
import { warmStemmer } from './warm-stemmer.ts';

const port = parentPort as MessagePort;
const builder = new Builder();

port.on('message', (request: Request) => {
  if (request === 'version') {
    port.postMessage(INDEX_VERSION);
    warmStemmer();
  } else if (request === 'finish') {
    // A copy of the exact size, whose memory can be handed over.
    const { buffer } = new Uint8Array(builder.finish());
    port.postMessage(buffer, [buffer]);
  } else {
    builder.add(request.map(unpackRow));
    port.postMessage('added');
  }
});
// A request that was skipped would leave a gap in a segment.
port.on('messageerror', (error) => {
  throw error;
});
