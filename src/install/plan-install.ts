import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Agent } from '../agents/agent.ts';
import { configHome, type Environment, usualCacheFolder } from '../project/environment.ts';
import { realPath } from '../project/paths.ts';
import type { Change } from './change.ts';
import { createDraft, type Draft, missingFolders, type Revision } from './draft.ts';
import { apply, revert } from './edits/apply.ts';
import { INSTALLABLE, isOnComputer, listStores, type SharedStore, settingsFolder } from './found-agents.ts';
import { keepHistory, noteRetention } from './keep-history.ts';
import { describeStep, type PlanStep, requireInProject } from './plan.ts';
import { type Install, type Receipt, readReceipt, receiptPath, type Trace, writeReceipt } from './receipt.ts';
import { HOOK_PURPOSE, ruleFolders, type SetUp, type Target } from './set-up.ts';
import { readSkillFiles, SHARED_FOLDER, skillIn } from './skill-files.ts';

export interface InstallRequest {
  environment: Environment;
  /** The project's root, to install there and not for the user. */
  project: string | undefined;
  /** None means every agent that is found. */
  agents: string[];
  /** Unset means as last time, and yes the first time. */
  hooks: boolean | undefined;
  keepHistory: boolean;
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
  const receipt = readReceipt(draft, environment);
  const earlier = receipt.installs.find((install) => install.project === project);
  const found = INSTALLABLE.filter((agent) => isOnComputer(agent, environment));
  const named = [
    ...(request.agents.length ? request.agents : found.map(({ name }) => name)),
    ...(earlier?.agents ?? []),
  ];
  const agents = INSTALLABLE.filter(({ name }) => named.includes(name));
  const hooks = request.hooks ?? earlier?.hooks ?? true;
  if (!hooks && request.hooks === undefined) draft.notes.add(HOOKS_STAY_OFF);

  const skill = skillIn(join(project ?? environment.home, SHARED_FOLDER));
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
  const kept = request.keepHistory ? keepHistory(draft, environment) : [];
  noteRetention(draft, agents, environment);
  const install = { project, agents: agents.map(({ name }) => name), hooks, traces };
  record(draft, environment, receipt, install);

  const listed = [
    ...changes,
    ...unwanted,
    ...kept,
    { path: receiptPath(environment), purpose: 'the receipt, for uninstall' },
  ];
  const stores = await listStores(agents, environment);
  const steps = listed.map((change) => describeStep(draft, change));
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
  const { agents, skill, hooks } = choice;
  const changes = skillCopies(request, choice);
  const common = { project: request.project, skills: changes.map(({ path }) => path), hooks };
  for (const agent of agents) {
    const folder = settingsFolder(agent, request);
    const own = agent.install?.needsOwnCopy ? skillIn(folder) : skill;
    const answer = await setUp({ ...common, agent, folder, skill: own });
    changes.push(...answer.changes);
    for (const note of answer.notes ?? []) if (note) draft.notes.add(note);
  }
  return changes;
}

// With no agent to go by, every place gets a copy: between them they cover every agent.
function skillCopies(request: InstallRequest, { agents, skill }: Choice): Change[] {
  const files = readSkillFiles();
  const copy = (path: string, purpose: string): Change => ({ kind: 'skill', path, purpose, files });
  const ownCopies = INSTALLABLE.filter(({ install }) => install?.needsOwnCopy).flatMap((agent) => {
    const path = skillIn(settingsFolder(agent, request));
    const isWanted = agents.length === 0 || agents.includes(agent) || existsSync(join(path, 'scripts'));
    return isWanted ? copy(path, `the skill, where ${agent.title} looks`) : [];
  });
  return [copy(skill, 'the skill'), ...ownCopies];
}

async function setUp(target: Target): Promise<SetUp> {
  const { name, title, install } = target.agent;
  if (install?.takesOnlySkill) {
    return { changes: [], notes: [target.hooks && `${title} gets no hook, as none has been seen to work there.`] };
  }
  // The bundler takes in every file that the pattern matches, so an agent needs no line here.
  const module: { setUp(target: Target): SetUp } = await import(`../agents/${name}/set-up.ts`);
  return module.setUp(target);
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
