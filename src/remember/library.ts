import { resolve } from 'node:path';
import type { RecallOptions } from '../index/open.ts';
import { environmentOf } from '../project/environment.ts';
import { openProject } from '../project/project.ts';
import { type Remembered, type RememberInput, remember as save } from './remember.ts';

/** Saves one note in the project's `.memory/`, or the global folder. It is the only function that writes memory. */
export async function remember(
  input: RememberInput,
  options: Pick<RecallOptions, 'project' | 'env'> = {},
): Promise<Remembered> {
  const environment = environmentOf(options.env ?? process.env);
  return save(input, { environment, project: openProject(resolve(options.project ?? '.'), environment) });
}
