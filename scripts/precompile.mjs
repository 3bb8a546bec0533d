// Saves the bytecode of `recall` for this version of Node, which spares each call the compiling. Never required.
import { renameSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { bundleOf, read } from './launch.mjs';

const bundle = bundleOf('recall');
const { code, bytecode } = read(bundle);
// Every function is compiled now. V8 accepts bytecode only under the flags it was saved with, so they are put back.
setFlagsFromString('--no-lazy');
const script = new Script(code, { filename: bundle.href });
setFlagsFromString('--lazy');

const draft = new URL(`${process.pid}.tmp`, bundle);
writeFileSync(draft, script.createCachedData());
renameSync(draft, bytecode);
