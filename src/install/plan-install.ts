import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { configHome, type Environment, usualCacheFolder } from '../project/environment.ts';
import { realPath } from '../project/paths.ts';
import type { Agent, Target } from './agents/agent.ts';
import { AGENTS, findAgents } from './agents/all.ts';
import { claudeCode } from './agents/claude-code.ts';
import { ruleFolders } from './agents/commands.ts';
import { isHookPurpose } from './agents/hooks.ts';
import type { Change, Trace } from './change.ts';
import { missingFolders } from './commit.ts';
import { createDraft, type Draft, type Revision } from './draft.ts';
import { apply, revert } from './edits/apply.ts';
import { keepHistory, noteRetention } from './keep-history.ts';
import { describeStep, type PlanStep, requireInProject } from './plan.ts';
import { type Install, type Receipt, readReceipt, receiptPath, writeReceipt } from './receipt.ts';
import { readSkillFiles, SKILL_NAME } from './skill-files.ts';
import { listStores, type SharedStore } from './stores.ts';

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
  /** The installed copy that every agent but Claude Code uses. */
  skill: string;
  steps: PlanStep[];
  /** The agents here whose own stores every other agent will be able to recall. */
  stores: SharedStore[];
  personal: boolean;
  notes: string[];
}

// A receipt from version 0.1.0 does not tell --no-hooks from that version's default, so both are kept as a choice.
const HOOKS_STAY_OFF =
  'Hooks stay off, as in your last install. Add --hooks to have agents reminded when memory bears on a prompt.';

/** Works out an install or upgrade without writing anything. An upgrade keeps the agents and hooks that it finds. */
export function planInstall(request: InstallRequest): { plan: InstallPlan; revisions: Revision[] } {
  const { environment, project = null, personal } = request;
  const draft = createDraft();
  const receipt = readReceipt(draft, environment);
  const earlier = receipt.installs.find((install) => install.project === project);
  const found = findAgents(environment);
  const named = [
    ...(request.agents.length ? request.agents : found.map(({ name }) => name)),
    ...(earlier?.agents ?? []),
  ];
  const agents = AGENTS.filter(({ name }) => named.includes(name));
  const hooks = request.hooks ?? earlier?.hooks ?? true;
  if (!hooks && request.hooks === undefined) draft.notes.add(HOOKS_STAY_OFF);

  const setting = chooseSetting(request, agents, hooks);
  const changes = [...skillCopies(setting), ...agents.flatMap((agent) => setUp(draft, agent, setting))];
  if (personal) changes.push(personalSetting(environment));
  const unwanted = (earlier?.traces ?? []).filter(({ purpose }) => !hooks && isHookPurpose(purpose));
  for (const change of [...unwanted, ...changes]) requireInProject(project, change);
  for (const trace of unwanted) revert(draft, trace);
  const traces = applyAll(draft, changes, earlier?.traces.filter((trace) => !unwanted.includes(trace)) ?? []);
  const kept = request.keepHistory ? [keepHistory(draft, environment)] : [];
  if (agents.includes(claudeCode)) noteRetention(draft, environment);
  const install = { project, agents: agents.map(({ name }) => name), hooks, traces };
  record(draft, environment, receipt, install);

  const listed = [
    ...changes,
    ...unwanted,
    ...kept,
    { path: receiptPath(environment), purpose: 'the receipt, for uninstall' },
  ];
  const stores = listStores([...found, ...agents], environment);
  const steps = listed.map((change) => describeStep(draft, change));
  const notes = [...draft.notes, ...listWarnings(agents, setting)];
  return {
    plan: { agents: install.agents, skill: setting.skill, steps, stores, personal, notes },
    revisions: draft.revisions(),
  };
}

type Setting = Omit<Target, 'folder'>;

const chooseAgentFolder = (agent: Agent, { environment, project }: Pick<Target, 'environment' | 'project'>): string =>
  project ? join(project, agent.projectFolder) : agent.userFolder(environment);

// With no agent to go by, both places get a copy: between them they cover every agent.
function chooseSetting(request: InstallRequest, agents: Agent[], hooks: boolean): Setting {
  const { environment, project } = request;
  const skill = join(project ?? environment.home, '.agents', 'skills', SKILL_NAME);
  const claudeSkill = join(chooseAgentFolder(claudeCode, request), 'skills', SKILL_NAME);
  const isWanted = agents.length === 0 || agents.includes(claudeCode) || existsSync(join(claudeSkill, 'scripts'));
  return { environment, project, skill, claudeSkill: isWanted ? claudeSkill : undefined, hooks };
}

function skillCopies({ skill, claudeSkill }: Setting): Change[] {
  const files = readSkillFiles();
  const copy = (path: string, purpose: string): Change => ({ kind: 'skill', path, purpose, files });
  return [copy(skill, 'the skill'), ...(claudeSkill ? [copy(claudeSkill, 'the skill, where Claude Code looks')] : [])];
}

function setUp(draft: Draft, agent: Agent, setting: Setting): Change[] {
  const target = { ...setting, folder: chooseAgentFolder(agent, setting) };
  for (const note of agent.notes?.(target) ?? []) if (note) draft.notes.add(note);
  return agent.changes(target);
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

function listWarnings(agents: Agent[], { skill, project }: Setting): string[] {
  return [
    agents.length === 0 &&
      'No coding agent was found, so only the skill is copied. Name one with --agent to set it up.',
    ruleFolders([skill]).length === 0 &&
      `No rule can name ${skill} exactly, so recall is not allowed ahead. Install it in a folder with a plainer name.`,
    project !== undefined &&
      "Rules and hooks hold this machine's paths. Each person on the project runs the installer once.",
  ].filter((warning) => warning !== false);
}
