// Explores the requests on stdin again and again in one process, and prints the median milliseconds of the last calls.
import { readFileSync } from 'node:fs';
import { explore } from '../../dist/library/index.mjs';

const [WARM_UP, TIMED] = [30, 15];
const requests = JSON.parse(readFileSync(0, 'utf8'));
const times = [];
for (let call = 0; call < WARM_UP + TIMED; call++) {
  const start = performance.now();
  await explore(requests[call % requests.length]);
  times.push(performance.now() - start);
}
console.log(times.slice(WARM_UP).sort((a, b) => a - b)[TIMED >> 1]);
