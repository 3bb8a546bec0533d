import { existsSync, readdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../../project/environment.ts';
import type { Agent } from './agent.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { geminiCli } from './gemini-cli.ts';
import { kilo, opencode } from './opencode.ts';
import { qwenCode } from './qwen-code.ts';
import { dsh, mimo } from './skill-only.ts';

export const AGENTS: Agent[] = [claudeCode, codex, opencode, kilo, geminiCli, qwenCode, copilot, cursor, mimo, dsh];

/** The agents that have a folder in the user's home or a command on the PATH. */
export const findAgents = (environment: Environment): Agent[] =>
  AGENTS.filter((agent) => isInUse(agent.userFolder(environment)) || isOnPath(agent.programs, environment));

// A folder that holds only skills was made by an installer, not by the agent.
function isInUse(folder: string): boolean {
  try {
    return readdirSync(folder).join() !== 'skills';
  } catch {
    return false;
  }
}

export function isOnPath(programs: string[], { variables }: Environment): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const names = programs.flatMap((program) => endings.map((ending) => program + ending));
  const folders = (variables.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.some((folder) => names.some((name) => existsSync(join(folder, name))));
}
