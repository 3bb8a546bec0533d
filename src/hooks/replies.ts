import { AGENTS, findAgent } from '../agents/all.ts';

/** What `--hook` takes: the form that most agents share, or the name of an agent that has its own. */
export const REPLY_FORMS = ['standard', ...AGENTS.flatMap(({ name, hooks }) => (hooks?.reply ? name : []))];

/** The JSON with which a hook adds text to the model's context. */
export function hookReply(form: string, text: string, event: string): string {
  const standard = { hookSpecificOutput: { hookEventName: event, additionalContext: text } };
  return JSON.stringify(findAgent(form)?.hooks?.reply?.(text) ?? standard);
}
