import { AGENTS, findAgent } from '../agents/all.ts';

/** What `--hook` takes: the form that most agents share, or the name of an agent that has its own. */
export const REPLY_FORMS = ['standard', ...AGENTS.flatMap(({ name, hooks }) => (hooks?.reply ? name : []))];

/** The JSON with which a hook adds text to the model's context. */
export function hookReply(form: string, text: string, event: string): string {
  const standard = { hookSpecificOutput: { hookEventName: event, additionalContext: text } };
  return JSON.stringify(findAgent(form)?.hooks?.reply?.(text) ?? standard);
}

/** The JSON with which a hook stops a command, and tells the model why. An event's name can show the agent too. */
export function holdReply(form: string, reason: string, event: string): string {
  const agent = findAgent(form) ?? AGENTS.find(({ hooks }) => hooks?.cues?.[event]);
  const decision = { hookEventName: event, permissionDecision: 'deny', permissionDecisionReason: reason };
  return JSON.stringify(agent?.hooks?.hold?.(reason) ?? { hookSpecificOutput: decision });
}
