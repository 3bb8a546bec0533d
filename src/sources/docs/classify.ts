import type { Settings } from '../../project/settings.ts';

export type DocumentType = 'instruction' | 'design' | 'changelog';

const PROSE = /\.(?:md|markdown|mdx|mdc|rst|adoc)$/i;
const RULES_FILE = /(?:^|\/)\.(?:cursor|windsurf|cline|roo)rules$/;
const CHANGELOG =
  /^(?:docs?\/)?(?:change[-_]?log|changes|history|news|release[-_]?notes)(?:\.(?:md|markdown|mdx|rst|adoc|txt))?$/i;

// Below the top, `docs/providers/gemini.md` is a page about a product, so there the capitals count.
const INSTRUCTIONS = [
  /(?:^|\/)(?:AGENTS?|CLAUDE|GEMINI|QWEN)(?:\.(?:local|override))?\.md$/,
  /^(?:agents?|claude|gemini|qwen)(?:\.(?:local|override))?\.md$/i,
  /(?:^|\/)\.github\/(?:copilot-instructions\.md$|instructions\/)/,
  /(?:^|\/)\.(?:agents?|claude|cursor|windsurf|roo|kilocode|continue|augment|amazonq|trae)\/rules(?:-[\w-]+)?\//,
  /(?:^|\/)(?:\.clinerules|\.kiro\/steering)\/|(?:^|\/)\.junie\/guidelines\.md$/,
];

const DESIGN_WORD = `(?:architecture|design|rfc|plan|spec|specification|proposal|post[-_ ]?mortem)s?`;
const DESIGN_FILE = new RegExp(`(?:^|[/_. -])${DESIGN_WORD}(?:[0-9_. -][^/]*)$`, 'i');
const DESIGN_FOLDER = new RegExp(`(?:^|/)(?:[^/]*[_. -])?${DESIGN_WORD}(?:[-_ ]?doc(?:ument)?s?)?/`, 'i');

/** Test data, blank forms, and an agent's commands and skills, which are often named `plan` or `design`. */
const NOT_MEMORY =
  /(?:^|[/_.-])(?:fixtures?|test[-_]?data|snapshots|templates?)_{0,2}\/|(?:^|\/)\.[^/]+\/(?:agents|commands?|prompts|skills|workflows)\//i;
const BLANK_FORM = /(?:^|[/_.-])template\.\w+$/i;
/** What the `notes` and `adr` sources read stays out when they are turned off, too. */
const OF_OTHER_SOURCES = /(?:^|\/)(?:\.memory|memory-bank|adrs?|decisions)\//i;

type Choices = Pick<Settings, 'includeDocs' | 'excludeDocs'>;

/** What kind of document a file is, by its path from the top of the repository. Most files are none. */
export function classifyDocument(path: string, { includeDocs, excludeDocs }: Choices): DocumentType | undefined {
  if (!PROSE.test(path) && !RULES_FILE.test(path) && !CHANGELOG.test(path)) return undefined;
  const [included, excluded] = [closestMatch(includeDocs, path), closestMatch(excludeDocs, path)];
  if (included > excluded) return typeByName(path) ?? 'design';
  if (excluded >= 0 || NOT_MEMORY.test(path) || BLANK_FORM.test(path) || OF_OTHER_SOURCES.test(path)) return undefined;
  return typeByName(path);
}

function typeByName(path: string): DocumentType | undefined {
  if (RULES_FILE.test(path) || INSTRUCTIONS.some((name) => name.test(path))) return 'instruction';
  if (CHANGELOG.test(path)) return 'changelog';
  return DESIGN_FILE.test(path) || DESIGN_FOLDER.test(path) ? 'design' : undefined;
}

// The length of the longest of `places` that is this file or holds it, or -1. The top of the repository is ''.
function closestMatch(places: string[], path: string): number {
  const around = places.filter((place) => !place || `${path}/`.toLowerCase().startsWith(`${place.toLowerCase()}/`));
  return Math.max(-1, ...around.map((place) => place.length));
}
