const MB = 1024 * 1024;

export const DAY_MS = 86_400_000;

/** Past these an input is refused or an item is skipped, by name. */
export const LIMITS = {
  requestBytes: MB,
  queryCharacters: 2000,
  markdownBytes: 16 * MB,
  lineBytes: 64 * MB,
  /** A session that is kept as one JSON document, which has to be parsed whole. */
  jsonBytes: 256 * MB,
  /** The messages, edits and commits in an Aider history or a SpecStory chat, which a cloned repository can bring along. */
  chatSteps: 50_000,
  folderDepth: 32,
  /** What is kept of a failed command's output. */
  errorCharacters: 2000,
} as const;

/** A longer file or message is cut into pieces. */
export const PIECE_CHARACTERS = 3000;
