#!/usr/bin/env node
import { launch } from './launch.mjs';

// `cue` runs around every tool of an agent, so it is a small program of its own.
const isCue = process.argv[2] === 'cue' && !process.argv.some((word) => word === '--help' || word === '-h');
await launch(isCue ? 'cue' : 'recall');
