// Preloaded into a process. It sets the number of cores, and notes in THREAD_LOG each segment that a thread hands back.
// With END_THREAD_AFTER, the thread is ended once it has handed back so many.
const { appendFileSync } = require('node:fs');
const threads = require('node:worker_threads');

const { CORES = '2', THREAD_LOG, END_THREAD_AFTER } = process.env;
require('node:os').availableParallelism = () => Number(CORES);

threads.Worker = class extends threads.Worker {
  constructor(program, options) {
    super(program, options);
    if (!String(program).endsWith('segment-worker.mjs')) return;
    appendFileSync(THREAD_LOG, 'started\n');
    let segments = 0;
    this.on('message', (answer) => {
      if (!(answer instanceof ArrayBuffer)) return;
      appendFileSync(THREAD_LOG, 'segment\n');
      if (++segments === Number(END_THREAD_AFTER)) this.terminate();
    });
  }
};
require('node:module').syncBuiltinESMExports();
