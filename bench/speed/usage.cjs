// Preloaded into a timed process: writes the memory and CPU time that it used to descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));
