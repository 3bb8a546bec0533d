import { systemCodeOf } from '../../contract/errors.ts';

const TRIES = process.platform === 'win32' ? 10 : 1;
const PAUSE_MS = 20;

/** Runs a file operation. Windows refuses one while another call has the file open, so there it is tried again. */
export function retryWhileBusy(operation: () => void): void {
  for (let left = TRIES - 1; left > 0; left--) {
    try {
      operation();
      return;
    } catch (error) {
      if (!['EPERM', 'EBUSY'].includes(systemCodeOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
  operation();
}
