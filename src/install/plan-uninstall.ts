import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SKILL_NAME } from '../contract/marks.ts';
import { readPlaces, recordPath } from '../moves/record.ts';
import { type Environment, usualCacheFolder } from '../project/environment.ts';
import { realPath } from '../project/paths.ts';
import { createDraft, type Draft, type Revision } from './draft.ts';
import { revert } from './edits/apply.ts';
import { INSTALLABLE, type Scope, skillFolders } from './found-agents.ts';
import { noteKeptHistory } from './keep-history.ts';
import { describeStep, type PlanStep, requireInProject } from './plan.ts';
import { type Install, readReceipt, receiptPath, writeReceipt } from './receipt.ts';
import { recoverInstall } from './recover.ts';

export interface UninstallRequest {
  environment: Environment;
  /** The root of the current project. */
  project: string;
  /** Leave the user's own install. */
  projectOnly: boolean;
}

export interface UninstallPlan {
  steps: PlanStep[];
  notes: string[];
}

interface Removal {
  plan: UninstallPlan;
  revisions: Revision[];
  /** Folders that the installer made, to remove where they are left empty. */
  folders: string[];
  /** The cache, if the installer made it and no install is left to use it. */
  cache: string | undefined;
}

/** Works out how to take back the user's install and the current project's, without writing anything. */
export async function planUninstall({ environment, project, projectOnly }: UninstallRequest): Promise<Removal> {
  const draft = createDraft();
  const scopes = [...(projectOnly ? [] : [{ environment }]), { environment, project }];
  let receipt = readReceipt(draft, environment);
  for (const scope of scopes) receipt = await recoverInstall(draft, receipt, scope);
  const isTaken = (install: Install): boolean =>
    install.project === null ? !projectOnly : install.project === project || !existsSync(install.project);
  const taken = receipt.installs.filter(isTaken);
  const left = receipt.installs.filter((install) => !isTaken(install));
  for (const install of taken.toReversed()) takeBack(draft, install);
  const names = taken.flatMap(({ agents }) => agents);
  const agents = INSTALLABLE.filter(({ name }) => names.includes(name));
  noteKeptHistory(draft, agents, environment);
  // The receipt goes with the last install.
  const historySettled = left.length || !taken.length ? receipt.historySettled : undefined;
  writeReceipt(draft, environment, { ...receipt, installs: left, historySettled });

  // The record of places goes with the last install, unless it is older, or all that ties some history to its project.
  const record = recordPath(environment);
  const isRecordNew = receipt.folders.includes(dirname(realPath(record)));
  if (taken.length > 0 && left.length === 0 && isRecordNew && existsSync(record)) {
    const hasMoves = readPlaces(environment)?.some(({ stays }) => stays.length > 1 || stays[0]?.since) ?? true;
    if (hasMoves) draft.notes.add(`Left ${record}, which says where your projects have been. A later install uses it.`);
    else draft.write(record, undefined);
  }

  const listed = [
    ...taken.flatMap(({ traces }) => traces),
    { path: receiptPath(environment), purpose: 'the receipt' },
    { path: record, purpose: 'the record of places' },
  ];
  const steps = listed.map((trace) => describeStep(draft, trace)).filter(({ action }) => action !== 'keep');
  const cache = realPath(usualCacheFolder(environment));
  const dropsCache = left.length === 0 && receipt.folders.includes(cache) && existsSync(cache);
  if (dropsCache) steps.push({ action: 'remove', path: cache, purpose: 'the cache' });

  const notes = [
    ...draft.notes,
    ...left.flatMap((install) =>
      install.project ? `Still installed in ${install.project}: uninstall from there.` : [],
    ),
    ...findOtherCopies(draft, scopes).map(
      (path) => `Left ${path}, which was committed or is not this installer's. Remove it the way you got it.`,
    ),
  ];
  const folders = taken.length ? receipt.folders : [];
  return { plan: { steps, notes }, revisions: draft.revisions(), folders, cache: dropsCache ? cache : undefined };
}

function takeBack(draft: Draft, { project, traces }: Install): void {
  for (const trace of traces.toReversed()) {
    requireInProject(project, trace);
    revert(draft, trace);
    if (trace.kind === 'json' && draft.readText(trace.path)?.includes(`${SKILL_NAME}/scripts/recall.mjs`)) {
      draft.notes.add(
        `${trace.path} still names recall.mjs, in a hook or rule that you wrote or edited. Remove it by hand.`,
      );
    }
  }
}

function findOtherCopies(draft: Draft, scopes: Scope[]): string[] {
  return [...new Set(scopes.flatMap(skillFolders))].filter(
    (folder) =>
      existsSync(join(folder, 'SKILL.md')) && describeStep(draft, { path: folder, purpose: '' }).action === 'keep',
  );
}
