import { resolve } from 'node:path';
import { environmentOf } from '../project/environment.ts';
import type { RecallOptions } from '../project/options.ts';
import { openProject } from '../project/project.ts';
import { remember as save } from './remember.ts';
import type { Remembered, RememberInput } from './types.ts';

/** Saves one note in the project's `.memory/`, or the global folder. It is the only function that writes memory. */
export async function remember(
  input: RememberInput,
  options: Pick<RecallOptions, 'project' | 'env'> = {},
): Promise<Remembered> {
  const environment = environmentOf(options.env ?? process.env);
  return save(input, { environment, project: openProject(resolve(options.project ?? '.'), environment) });
}
