// Preloaded into a timed process: writes its peak resident memory, in kilobytes, to descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
