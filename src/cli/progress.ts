const QUIET_MS = 1000;
const REDRAW_MS = 100;

export interface ProgressLine {
  update(done: number, total: number): void;
  clear(): void;
}

/** One line on stderr that shows indexing once it has taken a second. Nothing unless stderr is a terminal. */
export function progressLine(): ProgressLine {
  let next = Date.now() + QUIET_MS;
  let isShown = false;
  return {
    update(done, total) {
      if (Date.now() < next || !process.stderr.isTTY) return;
      next = Date.now() + REDRAW_MS;
      isShown = true;
      const state = total
        ? `Indexing ${done + 1} of ${total} files and sessions`
        : 'Waiting for another call to finish indexing';
      process.stderr.write(`\r${state}...\x1b[K`);
    },
    clear() {
      if (isShown) process.stderr.write('\r\x1b[K');
    },
  };
}
