import type { Kind } from './memory.ts';

/** How the memories of one role are treated. */
interface Treatment {
  /** Credentials in it are masked. What someone chose to save is never altered. */
  isMasked: boolean;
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
  saved: { isMasked: false, weight: 1.2, places: 10 },
  document: { isMasked: false, weight: 0.9, places: 4 },
  // Kind `digest`.
  summary: { isMasked: true, weight: 0.8, places: 3 },
  // Kind `commit`.
  commit: { isMasked: true, weight: 1.1, places: 5 },
  // Kind `turn`. A paste is a long prompt, narration a short remark between steps, and a look only reads files.
  prompt: { isMasked: true, weight: 1.1, places: 10, isTalk: true, isPersons: true },
  paste: { isMasked: true, weight: 0.8, places: 10, isTalk: true },
  answer: { isMasked: true, weight: 1.25, places: 10, isTalk: true, isPersons: true },
  reply: { isMasked: true, weight: 1.1, places: 10, isTalk: true },
  narration: { isMasked: true, weight: 0.9, places: 10 },
  plan: { isMasked: true, weight: 0.8, places: 10, isTalk: true },
  finding: { isMasked: true, weight: 0.7, places: 10 },
  command: { isMasked: true, weight: 0.8, places: 10 },
  look: { isMasked: true, weight: 0.3, places: 10 },
  // A command that the person did not let run. What they say next replies to it.
  refused: { isMasked: true, weight: 0.6, places: 10, isTalk: true },
  error: { isMasked: true, weight: 0.6, places: 3 },
} satisfies Record<string, Treatment>;

/** What a memory does: finer than its kind, and the same for every store. */
export type Role = keyof typeof TREATMENTS;
export const ROLES: Record<Role, Treatment> = TREATMENTS;

/** The lengths, in characters, that tell one role from another. */
export const ROLE_LENGTHS = { longestPrompt: 1500, longestNarration: 300 };

/** The role of an entry that names none. */
export const USUAL_ROLES: Record<Kind, Role> = { memory: 'saved', digest: 'summary', commit: 'commit', turn: 'reply' };
