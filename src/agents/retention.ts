// Some agents delete their own history after a time, and recall cannot read what is gone.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Environment } from '../project/environment.ts';
import { commandOf } from '../project/own-commands.ts';
import { quietList, readIfFile, realPath } from '../project/paths.ts';
import { asFields } from '../readers/jsonl/fields.ts';
import { plural } from '../text/display.ts';
import { type Agent, agentHome, type Retention } from './agent.ts';
import { findAgent } from './all.ts';

/** One agent's retention setting on this computer. */
interface RetentionSetting extends Retention {
  agent: string;
  title: string;
  /** The setting's name in sentences. */
  name: string;
  /** The user's own file. An agent cleans up every project's history at once, so a project's file cannot keep it. */
  path: string;
}

/** The settings of those of the agents that delete their history. */
export const retentionSettings = (agents: Agent[], environment: Environment): RetentionSetting[] =>
  agents.flatMap(({ name: agent, title, home, retention }) => {
    if (!retention) return [];
    const path = join(agentHome(home, environment), retention.file);
    return { ...retention, agent, title, name: retention.keys.join('.'), path };
  });

const readValue = (keys: string[] | undefined, text = ''): unknown =>
  keys?.reduce((value: unknown, key) => asFields(value)[key], parse(text));

/** Whether the text of its file says anything about a setting, so that the user has made a choice. */
export const isChosen = ({ keys, switchKeys }: Retention, text: string | undefined): boolean =>
  (readValue(keys, text) ?? readValue(switchKeys, text)) !== undefined;

const DAYS_IN_UNIT: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30 };

/** For how many days the text of its file has history kept. A value that the agent cannot read gives NaN. */
export function readDays({ keys, switchKeys, unit, defaultDays }: Retention, text: string | undefined): number {
  if (readValue(switchKeys, text) === false) return Infinity;
  const value = readValue(keys, text) ?? (unit ? `${defaultDays}${unit}` : defaultDays);
  if (!unit) return typeof value === 'number' ? value : NaN;
  const [, count, letter = ''] = (typeof value === 'string' && /^(\d+)(\w)$/.exec(value)) || [];
  return Number(count) * (DAYS_IN_UNIT[letter] ?? NaN);
}

/** Says how soon history is deleted, unless it is kept longer than the default. `copy` has the installer to run. */
export function retentionWarning(setting: RetentionSetting, text?: string, copy?: string): string | undefined {
  const { title, name, path, noun, keys, unit, defaultDays } = setting;
  const days = readDays(setting, text);
  if (days > defaultDays) return undefined;
  const period = readValue(keys, text) === undefined ? `${days} days by default` : plural(Math.ceil(days), 'day');
  const danger = Number.isNaN(days)
    ? `Your ${name} is not ${unit ? `a period such as ${defaultDays}${unit}` : 'a number'}, so ${title} may remove ${noun}`
    : `${title} removes ${noun} after ${period}`;
  return (
    `${danger}, and recall loses them too. To keep them, raise ${name} in ${path}, ` +
    `or run: ${commandOf('memory-recall', copy)} install --keep-history --history-only`
  );
}

/** For `doctor`: the ways in which a source's history is lost or goes unread. */
export function adviceFor(source: string, environment: Environment): string[] {
  const agent = findAgent(source);
  if (!agent) return [];
  const home = agentHome(agent.home, environment);
  const usual = agentHome({ usual: agent.home.usual }, environment);
  return retentionSettings([agent], environment).flatMap((setting) => {
    const isUsualUnread = realPath(home) !== realPath(usual) && quietList(join(usual, setting.folder)).length > 0;
    return [
      existsSync(join(home, setting.folder)) && retentionWarning(setting, readIfFile(setting.path)),
      isUsualUnread && `${usual} holds history too, which is not read while ${agent.home.variable} names ${home}.`,
    ].filter((advice) => typeof advice === 'string');
  });
}
