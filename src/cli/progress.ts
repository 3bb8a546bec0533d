const QUIET_MS = 1000;
const REDRAW_MS = 100;

export interface ProgressLine {
  update(done: number, total: number): void;
  clear(): void;
}

/** One line on stderr that shows indexing once it has taken a second. Nothing unless stderr is a terminal. */
export function progressLine(terminal?: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>): ProgressLine {
  let next = Date.now() + QUIET_MS;
  let isShown = false;
  // Node builds `process.stderr` on first use, which a quick call need not pay for.
  const stream = (): NonNullable<typeof terminal> => terminal ?? process.stderr;
  return {
    update(done, total) {
      if (Date.now() < next || !stream().isTTY) return;
      next = Date.now() + REDRAW_MS;
      isShown = true;
      const state = total
        ? `Indexing ${done + 1} of ${total} files and sessions`
        : 'Waiting for another call to finish indexing';
      stream().write(`\r${state}...\x1b[K`);
    },
    clear() {
      if (isShown) stream().write('\r\x1b[K');
    },
  };
}
