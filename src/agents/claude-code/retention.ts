import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Environment, expandHome } from '../../project/environment.ts';
import { quietList, quietStat, realPath } from '../../project/paths.ts';
import { plural } from '../../text/display.ts';

export const RETENTION_SETTING = 'cleanupPeriodDays';
const DEFAULT_DAYS = 30;

/** Says how soon Claude Code deletes transcripts, unless the user's settings already keep them longer than the default. */
export function retentionWarning(settingsPath: string, settingsText: string | undefined): string | undefined {
  const days: unknown = parse(settingsText ?? '')?.[RETENTION_SETTING];
  if (typeof days === 'number' && days > DEFAULT_DAYS) return undefined;
  const period = typeof days === 'number' ? plural(days, 'day') : `${DEFAULT_DAYS} days by default`;
  const fault = days === undefined || typeof days === 'number' ? '' : `Your ${RETENTION_SETTING} is not a number. `;
  return (
    `${fault}Claude Code removes transcripts after ${period}, and recall loses them too. ` +
    `To keep them, raise ${RETENTION_SETTING} in ${settingsPath}, or run: memory-recall install --keep-history`
  );
}

/** For `doctor`: the ways in which this user's Claude Code history is lost or goes unread. */
export function claudeCodeAdvice(environment: Environment): string[] {
  const usual = join(environment.home, '.claude');
  const config = resolve(expandHome(environment.variables.CLAUDE_CONFIG_DIR || usual, environment));
  const settings = join(config, 'settings.json');
  const isUsualUnread = realPath(config) !== realPath(usual) && quietList(join(usual, 'projects')).length > 0;
  return [
    existsSync(join(config, 'projects')) && retentionWarning(settings, readSettings(settings)),
    isUsualUnread && `${usual} holds history too, which is not read while CLAUDE_CONFIG_DIR names ${config}.`,
  ].filter((advice) => typeof advice === 'string');
}

function readSettings(path: string): string | undefined {
  try {
    return quietStat(path)?.isFile() ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}
