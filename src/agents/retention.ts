// Some agents delete their own history after a time, and recall cannot read what is gone.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Environment } from '../project/environment.ts';
import { ifReadable, quietList, quietStat, realPath } from '../project/paths.ts';
import { asFields } from '../readers/jsonl/fields.ts';
import { plural } from '../text/display.ts';
import { type Agent, agentHome, type Retention } from './agent.ts';
import { findAgent } from './all.ts';

/** One agent's retention setting on this computer. */
export interface RetentionSetting extends Retention {
  title: string;
  /** The setting's name in sentences. */
  name: string;
  /** The user's own file. An agent cleans up every project's history at once, so a project's file cannot keep it. */
  path: string;
}

/** The settings of those of the agents that delete their history. */
export const retentionSettings = (agents: Agent[], environment: Environment): RetentionSetting[] =>
  agents.flatMap(({ title, home, retention }) => {
    if (!retention) return [];
    const path = join(agentHome(home, environment), retention.file);
    return { ...retention, title, name: retention.keys.join('.'), path };
  });

/** What the text of its file sets a setting to. */
export const readRetention = ({ keys }: Retention, text = ''): unknown =>
  keys.reduce((value: unknown, key) => asFields(value)[key], parse(text));

/** Says how soon history is deleted, unless the text of the setting's file keeps it longer than the default. */
export function retentionWarning(setting: RetentionSetting, text: string | undefined): string | undefined {
  const { title, name, path, noun, defaultDays } = setting;
  const days = readRetention(setting, text);
  if (typeof days === 'number' && days > defaultDays) return undefined;
  const period = typeof days === 'number' ? plural(days, 'day') : `${defaultDays} days by default`;
  const fault = days === undefined || typeof days === 'number' ? '' : `Your ${name} is not a number. `;
  return (
    `${fault}${title} removes ${noun} after ${period}, and recall loses them too. ` +
    `To keep them, raise ${name} in ${path}, or run: memory-recall install --keep-history`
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
      existsSync(join(home, setting.folder)) && retentionWarning(setting, readSettings(setting.path)),
      isUsualUnread && `${usual} holds history too, which is not read while ${agent.home.variable} names ${home}.`,
    ].filter((advice) => typeof advice === 'string');
  });
}

const readSettings = (path: string): string | undefined =>
  quietStat(path)?.isFile() ? ifReadable(() => readFileSync(path, 'utf8')) : undefined;
