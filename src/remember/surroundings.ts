import type { Environment } from '../project/environment.ts';
import type { Project } from '../project/project.ts';

/** The project and the user for whom a note is saved. */
export interface Surroundings {
  project: Project;
  environment: Environment;
}
