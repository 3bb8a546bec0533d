import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { SHARED } from './scratch.ts';

/** A sample's text, as if it had been written in the scratch project and not in `cwd`. */
export const sampleText = (box, name, cwd) =>
  readFileSync(join(SHARED, 'samples', name), 'utf8').replaceAll(cwd, box.project);

/** Copies a `run-<version>` folder, which mirrors an agent's data folder. */
export function placeRun(box, run, to) {
  const folder = join(SHARED, 'samples', run);
  for (const path of readdirSync(folder, { recursive: true })) {
    if (statSync(join(folder, path)).isFile()) {
      box.write({ [`${to}/${path}`]: sampleText(box, join(run, path), '/home/dev/My_app.v2') });
    }
  }
}
