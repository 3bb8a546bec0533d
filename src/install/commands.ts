import { rmSync } from 'node:fs';
import { type FormatFlags, print, printSuccess, wantsText } from '../cli/output.ts';
import type { Environment } from '../project/environment.ts';
import { openProject } from '../project/project.ts';
import { commit, removeEmptyFolders } from './commit.ts';
import { confirm } from './confirm.ts';
import { planInstall } from './plan-install.ts';
import { planUninstall } from './plan-uninstall.ts';
import { summarizeMemory } from './survey.ts';
import { firstQuestion, installPlanText, summaryText, uninstallPlanText } from './text.ts';

export interface Flags extends FormatFlags {
  agent?: string[];
  project?: boolean;
  hooks?: boolean;
  keepHistory?: boolean;
  personal?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

/** Plans, asks, writes, and shows what the installed copy finds. */
export async function install(flags: Flags, environment: Environment): Promise<void> {
  const { plan, revisions } = planInstall({
    environment,
    project: flags.project ? openProject(process.cwd(), environment).root : undefined,
    agents: flags.agent ?? [],
    hooks: flags.hooks,
    keepHistory: flags.keepHistory === true,
    personal: flags.personal === true,
  });
  if (!(await isAccepted(plan, installPlanText(plan, environment.home), flags))) return;
  commit(revisions);
  const memory = summarizeMemory(plan.skill);
  printSuccess({ status: 'installed', ...plan, memory, ask: firstQuestion(memory) }, flags, () =>
    summaryText(memory, plan.skill),
  );
}

/** Plans, asks, and takes back what is on the receipt. */
export async function uninstall(flags: Flags, environment: Environment): Promise<void> {
  const project = openProject(process.cwd(), environment).root;
  const { plan, revisions, folders, cache } = planUninstall({
    environment,
    project,
    projectOnly: flags.project === true,
  });
  const text = uninstallPlanText(plan, environment.home);
  if (revisions.length === 0) {
    printSuccess({ status: 'not_installed', ...plan }, flags, () => `There is nothing to take back.\n${text}`.trim());
    return;
  }
  if (!(await isAccepted(plan, text, flags))) return;
  commit(revisions);
  if (cache) rmSync(cache, { recursive: true, force: true });
  removeEmptyFolders(folders);
  printSuccess({ status: 'uninstalled', ...plan }, flags, () => 'Uninstalled. No memory was touched.');
}

// Shows the plan. If it is not to be carried out, that is the command's result.
async function isAccepted(plan: object, text: string, flags: Flags): Promise<boolean> {
  if (wantsText(flags) && (flags.dryRun || flags.yes)) print(`${text}\n`);
  if (!flags.dryRun && (flags.yes || (await confirm(text)))) return true;
  printSuccess({ status: flags.dryRun ? 'planned' : 'declined', ...plan }, flags, () => 'Nothing was changed.');
  return false;
}
