// Which agents this computer has, where their settings are, and what each is to be given.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { type Agent, agentHome } from '../agents/agent.ts';
import { AGENTS_IN_PLANS } from '../agents/all.ts';
import { type Environment, expandHome } from '../project/environment.ts';
import { ifReadable } from '../project/paths.ts';
import type { SetUp, Target } from './set-up.ts';
import { SHARED_FOLDER, skillIn } from './skill-files.ts';

export const INSTALLABLE: Agent[] = AGENTS_IN_PLANS.filter(({ install }) => install);

/** Where an install is. */
export interface Scope {
  environment: Environment;
  /** The project's root, for an install there and not for the user. */
  project?: string;
}

/** An agent's folder of settings in a project, or else the user's. */
function settingsFolder({ home, install }: Agent, { environment, project }: Scope): string {
  return project && install ? join(project, install.projectFolder) : agentHome(install?.settings ?? home, environment);
}

/** The copy of the skill that most agents use. */
export const sharedSkill = ({ environment, project }: Scope): string =>
  skillIn(join(project ?? environment.home, SHARED_FOLDER));

/** The copy of the skill that an agent uses. */
export const skillOf = (agent: Agent, scope: Scope): string =>
  agent.install?.needsOwnCopy ? skillIn(settingsFolder(agent, scope)) : sharedSkill(scope);

/** Every place for a copy of the skill. */
export const skillFolders = (scope: Scope): string[] => [
  ...new Set([sharedSkill(scope), ...INSTALLABLE.map((agent) => skillOf(agent, scope))]),
];

/** What an agent's set-up asks for. */
export async function setUpAgent(agent: Agent, scope: Scope, choice: Pick<Target, 'skills' | 'hooks'>): Promise<SetUp> {
  if (agent.install?.takesOnlySkill) {
    return {
      changes: [],
      notes: [choice.hooks && `${agent.title} gets no hook, as none has been seen to work there.`],
    };
  }
  // The bundler takes in every file that the pattern matches, so an agent needs no line here.
  const module: { setUp(target: Target): SetUp } = await import(`../agents/${agent.name}/set-up.ts`);
  const [folder, skill] = [settingsFolder(agent, scope), skillOf(agent, scope)];
  return module.setUp({ ...choice, agent, project: scope.project, folder, skill });
}

/** The agents that are named, or with no name those that are found. */
export const chooseAgents = (names: string[], environment: Environment): Agent[] =>
  INSTALLABLE.filter((agent) => (names.length ? names.includes(agent.name) : isOnComputer(agent, environment)));

/** Whether an agent has a folder in the user's home or a command on the PATH. */
export function isOnComputer(agent: Agent, environment: Environment): boolean {
  const names = ifReadable(() => readdirSync(settingsFolder(agent, { environment })));
  // A folder that holds only skills was made by an installer, not by the agent.
  return (names !== undefined && names.join() !== 'skills') || isOnPath(agent.programs, environment);
}

function isOnPath(programs: string[], { variables }: Environment): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const names = programs.flatMap((program) => endings.map((ending) => program + ending));
  const folders = (variables.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.some((folder) => names.some((name) => existsSync(join(folder, name))));
}

/** An agent whose own files every other agent will be able to recall. */
export interface SharedStore {
  agent: string;
  holds: string;
}

/** The stores of these agents, and of any other that has left its files on this computer. */
export async function listStores(agents: Agent[], environment: Environment): Promise<SharedStore[]> {
  const stores: SharedStore[] = [];
  for (const agent of AGENTS_IN_PLANS) {
    const elsewhere = (await agent.otherFolders?.(environment)) ?? [];
    const hasFiles =
      isOnComputer(agent, environment) || elsewhere.some((path) => existsSync(expandHome(path, environment)));
    if (hasFiles || agents.includes(agent)) stores.push({ agent: agent.name, holds: agent.holds });
  }
  return stores;
}
