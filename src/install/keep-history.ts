import type { Agent } from '../agents/agent.ts';
import { AGENTS } from '../agents/all.ts';
import { readRetention, retentionSettings, retentionWarning } from '../agents/retention.ts';
import type { Environment } from '../project/environment.ts';
import type { Change } from './change.ts';
import type { Draft } from './draft.ts';
import { raiseNumber } from './edits/json.ts';

const TEN_YEARS = 3650;

/** Has the agents keep their history. This goes on no receipt: taking it back would have them delete it. */
export function keepHistory(draft: Draft, environment: Environment): Pick<Change, 'path' | 'purpose'>[] {
  return retentionSettings(AGENTS, environment).map(({ path, keys, noun, name }) => {
    raiseNumber(draft, path, keys, TEN_YEARS);
    return { path, purpose: `keep ${noun} for ten years (${name}); uninstall leaves this` };
  });
}

/** Tells a user whose history will soon be deleted. */
export function noteRetention(draft: Draft, agents: Agent[], environment: Environment): void {
  for (const setting of retentionSettings(agents, environment)) {
    const warning = retentionWarning(setting, draft.read(setting.path)?.toString());
    if (warning) draft.notes.add(warning);
  }
}

/** Tells a user who uninstalls that the longer period stays. */
export function noteKeptHistory(draft: Draft, agents: Agent[], environment: Environment): void {
  for (const setting of retentionSettings(agents, environment)) {
    const { name, path, title, noun } = setting;
    if (readRetention(setting, draft.read(path)?.toString()) !== TEN_YEARS) continue;
    draft.notes.add(`Left ${name} in ${path}. Without it, ${title} would delete your older ${noun}.`);
  }
}
