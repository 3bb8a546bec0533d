/** The JSON with which a hook adds text to the model's context. Claude Code, Codex and Gemini CLI share the standard one. */
export const HOOK_REPLIES = {
  standard: (text: string, event: string) => ({
    hookSpecificOutput: { hookEventName: event, additionalContext: text },
  }),
  copilot: (text: string) => ({ additionalContext: text }),
  cursor: (text: string) => ({ additional_context: text }),
};

export type ReplyForm = keyof typeof HOOK_REPLIES;
