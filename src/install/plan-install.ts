import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Agent } from '../agents/agent.ts';
import { configHome, type Environment, usualCacheFolder } from '../project/environment.ts';
import { realPath } from '../project/paths.ts';
import type { Change } from './change.ts';
import { createDraft, type Draft, missingFolders, type Revision } from './draft.ts';
import { apply, revert } from './edits/apply.ts';
import {
  chooseAgents,
  INSTALLABLE,
  listStores,
  type Scope,
  type SharedStore,
  setUpAgent,
  sharedSkill,
  skillOf,
} from './found-agents.ts';
import { type HistoryRequest, keepHistory, noteRetention } from './keep-history.ts';
import { describeStep, type PlanStep, requireInProject } from './plan.ts';
import { type Install, type Receipt, readReceipt, receiptPath, type Trace, writeReceipt } from './receipt.ts';
import { recoverInstall } from './recover.ts';
import { HOOK_PURPOSE, ruleFolders } from './set-up.ts';
import { readSkillFiles } from './skill-files.ts';

export interface InstallRequest extends Scope, HistoryRequest {
  /** None means every agent that is found. */
  agents: string[];
  /** Unset means as last time, and yes the first time. */
  hooks: boolean | undefined;
  personal: boolean;
}

export interface InstallPlan {
  agents: string[];
  /** The installed copy in `.agents/skills`, which most agents use. */
  skill: string;
  steps: PlanStep[];
  /** The agents here whose own stores every other agent will be able to recall. */
  stores: SharedStore[];
  personal: boolean;
  notes: string[];
}

const HOOKS_STAY_OFF =
  'Hooks stay off, as in your last install. Add --hooks to have agents reminded when memory bears on a prompt.';

/** Works out an install or upgrade without writing anything. An upgrade keeps the agents and hooks that it finds. */
export async function planInstall(request: InstallRequest): Promise<{ plan: InstallPlan; revisions: Revision[] }> {
  const { environment, project = null, personal } = request;
  const draft = createDraft();
  const receipt = await recoverInstall(draft, readReceipt(draft, environment), request);
  const earlier = receipt.installs.find((install) => install.project === project);
  const chosen = chooseAgents(request.agents, environment);
  const agents = INSTALLABLE.filter((agent) => chosen.includes(agent) || earlier?.agents.includes(agent.name));
  const hooks = request.hooks ?? earlier?.hooks ?? true;
  if (!hooks && request.hooks === undefined) draft.notes.add(HOOKS_STAY_OFF);

  const skill = sharedSkill(request);
  const offered = await listChanges(draft, request, { agents, skill, hooks });
  if (personal) offered.push(personalSetting(environment));

  const hookFiles = offered.filter(({ purpose }) => purpose === HOOK_PURPOSE).map(({ path }) => path);
  const isUnwanted = ({ path, purpose }: Change | Trace): boolean =>
    !hooks && (purpose === HOOK_PURPOSE || hookFiles.includes(path));
  const changes = offered.filter((change) => !isUnwanted(change));
  const unwanted = earlier?.traces.filter(isUnwanted) ?? [];
  for (const change of [...unwanted, ...changes]) requireInProject(project, change);
  for (const trace of unwanted) revert(draft, trace);
  const traces = applyAll(draft, changes, earlier?.traces.filter((trace) => !unwanted.includes(trace)) ?? []);
  const historySteps = keepHistory(draft, request, agents, receipt);
  noteRetention(draft, [...agents, ...chooseAgents([], environment)], environment, skill);
  const install = { project, agents: agents.map(({ name }) => name), hooks, traces };
  record(draft, environment, receipt, install);

  const steps = [
    ...[...changes, ...unwanted].map((change) => describeStep(draft, change)),
    ...historySteps,
    describeStep(draft, { path: receiptPath(environment), purpose: 'the receipt, for uninstall' }),
  ];
  const stores = await listStores(agents, environment);
  const notes = [...draft.notes, ...listWarnings(agents, skill, request.project)];
  return {
    plan: { agents: install.agents, skill, steps, stores, personal, notes },
    revisions: draft.revisions(),
  };
}

interface Choice {
  agents: Agent[];
  skill: string;
  hooks: boolean;
}

/** The copies of the skill, and all that the agents' set-ups ask for. */
async function listChanges(draft: Draft, request: InstallRequest, choice: Choice): Promise<Change[]> {
  const changes = skillCopies(request, choice);
  const skills = changes.map(({ path }) => path);
  for (const agent of choice.agents) {
    const answer = await setUpAgent(agent, request, { skills, hooks: choice.hooks });
    changes.push(...answer.changes);
    for (const note of answer.notes ?? []) if (note) draft.notes.add(note);
  }
  return changes;
}

function skillCopies(request: InstallRequest, { agents, skill }: Choice): Change[] {
  const files = readSkillFiles();
  const copy = (path: string, purpose: string): Change => ({ kind: 'skill', path, purpose, files });
  const ownCopies = INSTALLABLE.filter(({ install }) => install?.needsOwnCopy).flatMap((agent) => {
    const path = skillOf(agent, request);
    const isChosen = agents.length === 0 ? agent.install?.isPresumed : agents.includes(agent);
    // In a project, an agent's own folder can be the shared one.
    return path !== skill && (isChosen || existsSync(join(path, 'scripts')))
      ? copy(path, `the skill, where ${agent.title} looks`)
      : [];
  });
  return [copy(skill, 'the skill'), ...ownCopies];
}

const personalSetting = (environment: Environment): Change => ({
  kind: 'personal',
  path: join(configHome(environment), 'memory-recall', 'config.yaml'),
  purpose: 'personal: true',
});

// What an earlier run did elsewhere, as under another CLAUDE_CONFIG_DIR, stays on the receipt.
function applyAll(draft: Draft, changes: Change[], earlier: Trace[]): Trace[] {
  const untouched = earlier.filter((trace) => !changes.some(({ path }) => path === trace.path));
  const places = [...earlier, ...changes].map(({ path }) => path);
  return [...untouched, ...changes.flatMap((change) => apply(draft, change, earlier) ?? [])].sort(
    (one, other) => places.indexOf(one.path) - places.indexOf(other.path),
  );
}

function record(draft: Draft, environment: Environment, receipt: Receipt, install: Install): void {
  const files = [...draft.revisions().map(({ path }) => path), realPath(receiptPath(environment))];
  const made = missingFolders([...files.map(dirname), realPath(usualCacheFolder(environment))]);
  const at = receipt.installs.findIndex(({ project }) => project === install.project);
  const installs = at < 0 ? [...receipt.installs, install] : receipt.installs.with(at, install);
  writeReceipt(draft, environment, { ...receipt, installs, folders: [...new Set([...receipt.folders, ...made])] });
}

function listWarnings(agents: Agent[], skill: string, project: string | undefined): string[] {
  return [
    agents.length === 0 &&
      'No coding agent was found, so only the skill is copied. Name one with --agent to set it up.',
    ruleFolders([skill]).length === 0 &&
      `No rule can name ${skill} exactly, so recall is not allowed ahead. Install it in a folder with a plainer name.`,
    project !== undefined &&
      "Rules and hooks hold this machine's paths. Each person on the project runs the installer once.",
  ].filter((warning) => warning !== false);
}
