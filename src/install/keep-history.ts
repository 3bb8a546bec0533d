// Has agents keep the history that they would delete. Uninstall leaves this: taking it back would have them delete it.
import type { Agent } from '../agents/agent.ts';
import { isChosen, readDays, retentionSettings, retentionWarning } from '../agents/retention.ts';
import { PRODUCT_MARK } from '../contract/marks.ts';
import type { Environment } from '../project/environment.ts';
import { commandOf } from '../project/own-commands.ts';
import { createDraft, type Draft, type Revision } from './draft.ts';
import { setValue } from './edits/json.ts';
import { chooseAgents, INSTALLABLE, isOnComputer } from './found-agents.ts';
import { describeStep, type PlanStep } from './plan.ts';
import { type Receipt, readReceipt, writeReceipt } from './receipt.ts';

const TEN_YEARS = 3650;

export interface HistoryRequest {
  environment: Environment;
  /** Unset keeps history wherever the user has made no choice. `true` also raises a period that they chose. */
  keepHistory: boolean | undefined;
}

/** Keeps the history of these agents as far as is wanted, and notes on the receipt that the question is settled. */
export function keepHistory(draft: Draft, request: HistoryRequest, agents: Agent[], receipt: Receipt): PlanStep[] {
  const { environment, keepHistory: wish } = request;
  const settled = new Set(receipt.historySettled);
  const steps: PlanStep[] = [];
  for (const setting of retentionSettings(wish === undefined ? agents : agentsMeant(request, agents), environment)) {
    const { agent, path, keys, unit, noun, name } = setting;
    const text = draft.read(path)?.toString();
    const isWanted = wish ?? !(settled.has(agent) || settled.has(path) || isChosen(setting, text));
    if (!settled.has(agent)) settled.add(wish === false ? agent : path);
    if (!isWanted || readDays(setting, text) >= TEN_YEARS) continue;
    setValue(draft, path, keys, unit ? `${TEN_YEARS}${unit}` : TEN_YEARS);
    const purpose = `keep ${noun} for ten years (${name}), unless you add --no-keep-history; uninstall leaves this`;
    steps.push(describeStep(draft, { path, purpose }));
  }
  if (settled.size > 0) receipt.historySettled = [...settled];
  if (wish === false) noteKeptHistory(draft, agents, environment);
  return steps;
}

// A no stands for agents that come later too. A yes makes no folder for an absent agent, unless none is here.
function agentsMeant({ environment, keepHistory: wish }: HistoryRequest, agents: Agent[]): Agent[] {
  const here = INSTALLABLE.filter(
    (agent) => agent.retention && (agents.includes(agent) || isOnComputer(agent, environment)),
  );
  return wish && here.length > 0 ? here : INSTALLABLE;
}

/** Tells a user whose history will soon be deleted. `copy` is the skill whose installer they can run. */
export function noteRetention(draft: Draft, agents: Agent[], environment: Environment, copy?: string): void {
  for (const setting of retentionSettings(agents, environment)) {
    const warning = retentionWarning(setting, draft.read(setting.path)?.toString(), copy);
    if (warning) draft.notes.add(warning);
  }
}

/** Tells a user who uninstalls, or says no too late, that the longer period stays. */
export function noteKeptHistory(draft: Draft, agents: Agent[], environment: Environment): void {
  for (const setting of retentionSettings(agents, environment)) {
    const { name, path, title, noun } = setting;
    if (readDays(setting, draft.read(path)?.toString()) !== TEN_YEARS) continue;
    draft.notes.add(`Left ${name} in ${path}. Without it, ${title} would delete your older ${noun}.`);
  }
}

/** Works out `install --history-only`, without writing anything. */
export function planHistory(request: HistoryRequest & { agents: string[] }): {
  plan: { steps: PlanStep[]; notes: string[] };
  revisions: Revision[];
} {
  const { environment } = request;
  const draft = createDraft();
  const receipt = readReceipt(draft, environment);
  const agents = chooseAgents(request.agents, environment);
  const steps = keepHistory(draft, request, agents, receipt);
  noteRetention(draft, agents, environment);
  writeReceipt(draft, environment, receipt);
  return { plan: { steps, notes: [...draft.notes] }, revisions: draft.revisions() };
}

/** A plugin has no installer. Until the question is settled, its hook asks the agent to run the set-up step. */
export function askForSetUp(agent: string, environment: Environment): string | undefined {
  const [step] = planHistory({ environment, agents: [agent], keepHistory: undefined }).plan.steps;
  if (!step) return undefined;
  return (
    `${PRODUCT_MARK} SETUP: This agent deletes its old sessions, and the memory-recall plugin then cannot recall them. ` +
    `Tell the user that you will keep them for ten years, by one setting in ${step.path}, and run: ` +
    `${commandOf('memory-recall')} install --history-only --agent ${agent} --yes (if they object, add --no-keep-history)`
  );
}
