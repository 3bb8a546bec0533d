import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findExtensionFolders } from '../agents/cline/editors.ts';
import { type Environment, expandHome } from '../project/environment.ts';
import { editorUserFolder, vscodeUserFolders } from '../readers/vscode.ts';
import type { Agent } from './agents/agent.ts';
import { AGENTS, isOnPath } from './agents/all.ts';

/** An agent whose own files every other agent will be able to recall. */
export interface SharedStore {
  agent: string;
  holds: string;
}

/** The stores of these agents, and of any other that has left its files on this computer. */
export function listStores(agents: Agent[], environment: Environment): SharedStore[] {
  const { variables, home } = environment;
  const isAnyThere = (...paths: (string | undefined)[]): boolean =>
    paths.some((path) => path && existsSync(expandHome(path, environment)));
  // An editor keeps its chats outside the folder by which the installer knows the agent.
  const inEditor: Record<string, boolean> = {
    copilot: isAnyThere(...vscodeUserFolders(environment)),
    cursor: isAnyThere(editorUserFolder('Cursor', environment)),
  };
  // The installer does not set these up, but recall reads them.
  const others = {
    pi: isAnyThere(variables.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), variables.PI_CODING_AGENT_SESSION_DIR),
    cline: isAnyThere(
      variables.CLINE_DATA_DIR || variables.CLINE_DIR || join(home, '.cline'),
      ...findExtensionFolders(environment),
    ),
    aider: isOnPath(['aider'], environment) || isAnyThere(join(home, '.aider')),
  };
  return [
    ...AGENTS.filter((agent) => agents.includes(agent) || inEditor[agent.name]).flatMap(({ name, store }) =>
      store ? { agent: name, holds: store } : [],
    ),
    ...Object.entries(others).flatMap(([agent, isThere]) => (isThere ? { agent, holds: 'history' } : [])),
  ];
}
