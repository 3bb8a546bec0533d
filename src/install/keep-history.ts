import { join } from 'node:path';
import { RETENTION_SETTING, retentionWarning } from '../agents/claude-code/retention.ts';
import type { Environment } from '../project/environment.ts';
import { claudeCode } from './agents/claude-code.ts';
import type { Change } from './change.ts';
import type { Draft } from './draft.ts';
import { raiseNumber, readNumber } from './edits/json.ts';

const TEN_YEARS = 3650;

// Claude Code cleans up every project's transcripts at once, so only the user's own settings can keep them.
const settingsPath = (environment: Environment): string => join(claudeCode.userFolder(environment), 'settings.json');

/** Has Claude Code keep its transcripts. This goes on no receipt: taking it back would have Claude Code delete them. */
export function keepHistory(draft: Draft, environment: Environment): Pick<Change, 'path' | 'purpose'> {
  const path = settingsPath(environment);
  raiseNumber(draft, path, RETENTION_SETTING, TEN_YEARS);
  return { path, purpose: `keep transcripts for ten years (${RETENTION_SETTING}); uninstall leaves this` };
}

/** Tells a user whose transcripts will soon be deleted. */
export function noteRetention(draft: Draft, environment: Environment): void {
  const path = settingsPath(environment);
  const warning = retentionWarning(path, draft.read(path)?.toString());
  if (warning) draft.notes.add(warning);
}

/** Tells a user who uninstalls that the longer period stays. */
export function noteKeptHistory(draft: Draft, environment: Environment): void {
  const path = settingsPath(environment);
  if (readNumber(draft, path, RETENTION_SETTING) !== TEN_YEARS) return;
  draft.notes.add(`Left ${RETENTION_SETTING} in ${path}. Without it, Claude Code would delete your older transcripts.`);
}
