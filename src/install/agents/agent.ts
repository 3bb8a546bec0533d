import type { Environment } from '../../project/environment.ts';
import type { Change } from '../change.ts';

/** Where and how one agent is being set up. */
export interface Target {
  environment: Environment;
  /** The project's root under `--project`. */
  project: string | undefined;
  /** The agent's folder in the project under `--project`, and otherwise the user's. */
  folder: string;
  /** The copy in `.agents/skills`. */
  skill: string;
  /** The copy in `.claude/skills`, if there is to be one. */
  claudeSkill: string | undefined;
  hooks: boolean;
}

/** A coding agent that the skill can be installed into. */
export interface Agent {
  name: string;
  /** Its commands, as found on the PATH. */
  programs: string[];
  /** What recall reads of its own files, if anything. */
  store?: string;
  userFolder(environment: Environment): string;
  /** The name of its folder in a project. */
  projectFolder: string;
  changes(target: Target): Change[];
  /** What is left for the user to do or know. */
  notes?(target: Target): (string | false)[];
}
