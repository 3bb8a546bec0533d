// Gives the bytecode of `recall` for this version of Node, which spares each call the compiling. It is never required.
// The output is the name of its file in dist/recall, a line feed, and its bytes.
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { bundleOf, checksum, read } from './launch.mjs';

const bundle = bundleOf('recall');
const { code, bytecode } = read(bundle);
// Every function is compiled now. V8 accepts bytecode only under the flags it was saved with, so they are put back.
setFlagsFromString('--no-lazy');
const script = new Script(code, { filename: bundle.href });
setFlagsFromString('--lazy');

const bytes = script.createCachedData();
process.stdout.write(Buffer.concat([Buffer.from(`${bytecode.pathname.split('/').at(-1)}\n`), bytes, checksum(bytes)]));
