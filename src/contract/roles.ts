import type { Kind } from './memory.ts';

/** How the memories of one role are treated. */
interface Treatment {
  /** Its score is multiplied by this. */
  weight: number;
  /** The most places that the role takes among ten, while others remain to fill them. */
  places: number;
  /** It is part of the conversation, and so lends its words to the turns around it. */
  isTalk?: true;
  /** It is the person's own words. */
  isPersons?: true;
}

const TREATMENTS = {
  // Kind `memory`: a note or a decision record, and a document of the repository.
  saved: { weight: 1.2, places: 10 },
  document: { weight: 0.9, places: 4 },
  // Kind `digest`.
  summary: { weight: 0.8, places: 3 },
  // Kind `commit`.
  commit: { weight: 1.1, places: 5 },
  // Kind `turn`. A paste is a long prompt, narration a short remark between steps, and a look only reads files.
  prompt: { weight: 1.1, places: 10, isTalk: true, isPersons: true },
  paste: { weight: 0.8, places: 10, isTalk: true },
  answer: { weight: 1.25, places: 10, isTalk: true, isPersons: true },
  reply: { weight: 1.1, places: 10, isTalk: true },
  narration: { weight: 0.9, places: 10 },
  plan: { weight: 0.8, places: 10, isTalk: true },
  finding: { weight: 0.7, places: 10 },
  command: { weight: 0.8, places: 10 },
  look: { weight: 0.3, places: 10 },
  // A command that the person did not let run. What they say next replies to it.
  refused: { weight: 0.6, places: 10, isTalk: true },
  error: { weight: 0.6, places: 3 },
} satisfies Record<string, Treatment>;

/** What a memory does: finer than its kind, and the same for every store. */
export type Role = keyof typeof TREATMENTS;
export const ROLES: Record<Role, Treatment> = TREATMENTS;

/** The lengths, in characters, that tell one role from another. */
export const ROLE_LENGTHS = { longestPrompt: 1500, longestNarration: 300 };

/** The role of an entry that names none. */
export const USUAL_ROLES: Record<Kind, Role> = { memory: 'saved', digest: 'summary', commit: 'commit', turn: 'reply' };
