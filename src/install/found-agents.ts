// Which agents this computer has, and where their settings are.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { type Agent, agentHome } from '../agents/agent.ts';
import { AGENTS_IN_PLANS } from '../agents/all.ts';
import { type Environment, expandHome } from '../project/environment.ts';
import { ifReadable } from '../project/paths.ts';

export const INSTALLABLE: Agent[] = AGENTS_IN_PLANS.filter(({ install }) => install);

/** An agent's folder of settings in a project, or else the user's. */
export function settingsFolder(
  { home, install }: Agent,
  { environment, project }: { environment: Environment; project?: string },
): string {
  return project && install ? join(project, install.projectFolder) : agentHome(install?.settings ?? home, environment);
}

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
