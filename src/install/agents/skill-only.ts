// Agents that find the copy in `.agents/skills` and run it with their stock subagent.
import { join, resolve } from 'node:path';
import { configHome } from '../../project/environment.ts';
import type { Agent, Target } from './agent.ts';

const explainMissingHook = (name: string, { hooks }: Target): (string | false)[] => [
  hooks && `${name} gets no hook, as none has been seen to work there.`,
];

export const mimo: Agent = {
  name: 'mimo',
  programs: ['mimo'],
  store: 'memory and history',
  userFolder: (environment) => join(configHome(environment), 'mimocode'),
  projectFolder: '.mimocode',
  changes: () => [],
  notes: (target) => explainMissingHook('MiMo Code', target),
};

export const dsh: Agent = {
  name: 'dsh',
  programs: ['dsh'],
  store: 'history',
  userFolder: ({ variables, home }) => resolve(variables.DSH_HOME || join(home, '.dsh')),
  projectFolder: '.dsh',
  changes: () => [],
  notes: (target) => explainMissingHook('DSH', target),
};
