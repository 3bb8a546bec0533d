// Preloaded with --require, this fails a process that has computed for too long. Unlike a time-out, it does not
// depend on what else the machine is running.
const MOST_SECONDS = 30;

process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  const seconds = (user + system) / 1e6;
  if (seconds <= MOST_SECONDS) return;
  console.error(`It took ${seconds} seconds of CPU time.`);
  process.exitCode = 2;
});
