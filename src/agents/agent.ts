// What the product knows of a coding agent. An agent is the folder that has its name, with these files in it:
//
//   agent.ts    its descriptor. Every program loads all of these as it starts, so they hold data and import little
//   source.ts   `discover`, which finds its stores. sources/all.ts loads it
//   set-up.ts   `setUp`, which says what the installer adds to it. Only the installer loads it
import { join, resolve } from 'node:path';
import { type Environment, expandHome, type Variables } from '../project/environment.ts';
import type { Fields } from '../readers/jsonl/fields.ts';
import type { Tool } from '../sessions/events.ts';

export interface Agent<Name extends string = string> {
  /** Its name as a source, and in `--agent`. Ids begin with it, so it never changes. */
  name: Name;
  /** Its name in sentences. */
  title: string;
  /** Commands on the PATH that show that it is on this computer. */
  programs: string[];
  /** Where it keeps its files. Ask `agentHome`. */
  home: Home;
  /** The other variables that move some of its files, which its reader follows. */
  variables?: string[];
  /** The folders outside its home in which it may keep history, such as an editor's. */
  otherFolders?(environment: Environment): Promise<string[]>;

  /** What is read of its files. */
  holds: 'history' | 'memory and history';
  /** What the reader has been tested on, for the table in docs/sources.md. */
  checkedAgainst: string;
  /** As in `Source`. */
  perProject?: boolean;
  /** The names, in lower case, of the tools whose calls say something about a session. */
  tools: Partial<Record<Tool['kind'], string[]>>;
  sessions: Sessions;

  retention?: Retention;
  install?: Install;
  hooks?: Hooks;
}

export interface Home {
  /** A path that begins with `~`, or a function that gives the path. */
  usual: string | ((environment: Environment) => string);
  /** The variable that moves it. */
  variable?: string;
  /** Where the variable names a folder above the home: the path from there. */
  below?: string;
}

/** What an agent tells the commands that it runs, and how a person gets back into one of its sessions. */
interface Sessions {
  /** Variables that it sets, whatever their value. */
  markers?: string[];
  /** The agent that it is a fork of, and whose markers it may set too. */
  forkOf?: string;
  /** Variables that hold the id of the running session, or of one above it. */
  idVariables?: string[];
  /** The command that resumes a session, up to the id. */
  resume?: string;
  /** Sessions that the command cannot resume, by the path of their file. */
  cannotResume?: RegExp;
}

/** The setting after which an agent deletes its own history. */
export interface Retention {
  /** The folder in its home that is cleaned, and the agent's word for the files in it. */
  folder: string;
  noun: string;
  /** The JSON file in its home that has the setting, and the keys that lead to the number of days. */
  file: string;
  keys: string[];
  defaultDays: number;
  /** Where the period is text with a unit, such as `30d`: the unit for days. */
  unit?: string;
  /** The keys of a setting that turns the cleaning on or off. */
  switchKeys?: string[];
}

/** How the skill is installed into an agent. */
interface Install {
  /** Its folder of settings, where that is not its home. */
  settings?: Home;
  /** The name of its folder of settings in a project. */
  projectFolder: string;
  /** It does not look in `.agents/skills`, and needs a copy in `skills` among its settings. */
  needsOwnCopy?: boolean;
  /** It gets that copy even when the installer finds no agent at all. */
  isPresumed?: boolean;
  /** It runs the skill with its stock subagent, and has no set-up.ts. */
  takesOnlySkill?: boolean;
}

/** The hooks of `recall`, by the name of their command. */
export type Hook = 'brief' | 'nudge' | 'cue';

export interface Hooks {
  /** The agent's name for the event at which each of these hooks runs. */
  events: { brief: string; nudge?: string };
  /** The events at which `cue` runs, each with the matcher of the tools that start it. No read is among those. */
  cues: Record<string, string>;
  /** The JSON that stops a command, if it is not the standard one. */
  hold?(reason: string): object;
  /** The JSON that adds text to the model's context, if it is not the standard one. `--hook NAME` asks for it. */
  reply?(text: string): object;
  /** A folder of the project, if a hook's input does not name it as `cwd`. */
  findProject?(input: Fields, variables: Variables): string | undefined;
}

/**
 * The folder that a descriptor's `home` stands for. No shell expands a `~` that is set in quotes or in a settings file,
 * so that is done here. A relative path is taken from `start`.
 */
export function agentHome({ usual, variable, below = '' }: Home, environment: Environment, start = '.'): string {
  const named = variable && environment.variables[variable];
  if (named?.trim()) return join(resolve(start, expandHome(named, environment)), below);
  return resolve(typeof usual === 'string' ? expandHome(usual, environment) : usual(environment));
}
