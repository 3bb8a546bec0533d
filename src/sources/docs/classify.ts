import { SKILL_NAME } from '../../contract/marks.ts';
import type { Settings } from '../../project/settings.ts';

export type DocumentType = 'instruction' | 'design' | 'runbook' | 'changelog';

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

const DESIGN_WORD = `(?:architecture|design|rfc|plan|spec|specification|proposal|decision|post[-_ ]?mortem)s?`;
const DESIGN_FILE = new RegExp(`(?:^|[/_. -])${DESIGN_WORD}(?:[0-9_. -][^/]*)$`, 'i');
const DESIGN_FOLDER = new RegExp(`(?:^|/)(?:[^/]*[_. -])?${DESIGN_WORD}(?:[-_ ]?doc(?:ument)?s?)?/`, 'i');

/** A runbook says how to work on the project, how to ship and run it, or what to do when it fails. */
const RUNBOOK_WORD = `(?:${[
  'contribut(?:ing|ion|e)|develop(?:ment|ing|er)|hacking|maintain(?:ing|er)|onboarding|testing|convention|style.?guide',
  'releas(?:e|ing)(?!s?.?notes|.v?\\d)|deploy(?:ment|ing)?|publishing|rollback|operation|ops|(?:run|play).?book|how.?to',
  'trouble.?shoot(?:ing)?|debugging|faq|(?:known|common).?(?:issue|problem|error|limitation)|gotcha|pitfall|lesson|learning',
  'incident|on.?call|recovery',
].join('|')})s?`;
const RUNBOOK_FILE = new RegExp(`(?:^|[/_. -])${RUNBOOK_WORD}[0-9_. -][^/]*$`, 'i');
/** A folder named `releases` holds announcements. */
const RUNBOOK_FOLDER = new RegExp(`(?:^|/)(?:\\d+[-_])?(?!releases/)${RUNBOOK_WORD}(?:[-_ ]guides?)?/`, 'i');
const SKILL = /(?:^|\/)SKILL\.md$/;

/** Pages of a site are written for its visitors, whatever their names say. */
const SITE_FOLDER =
  /(?:^|\/)(?:_?(?:blog|post|draft|article)s?|content|pages|_?site|website|www|i18n|versioned_docs)\//i;
/** A name in capitals, such as `website/DEPLOYMENT.md`, is for those who work on the site. */
const IN_CAPITALS = /(?:^|\/)[A-Z_-]+\.\w+$/;

/** Test data, blank forms, notes for the next release, and this product's own copy. */
const NOT_MEMORY = new RegExp(
  `(?:^|[/_.-])(?:fixtures?|test[-_]?data|snapshots|templates?|changeset)_{0,2}/|(?:^|/)skills/${SKILL_NAME}/`,
  'i',
);
/** An agent's commands and roles are often named `plan` or `design`, and are no such thing. */
const FOR_AGENTS = /(?:^|\/)\.[^/]+\/(?:agents|commands?|prompts|skills|workflows)\//i;

const BLANK_FORM = /(?:^|[/_.-])template\.\w+$/i;
/** What the `notes`, `adr` and `specstory` sources read stays out when they are turned off, too. */
const OF_OTHER_SOURCES = /(?:^|\/)(?:\.memory|memory-bank|adrs?|decisions|\.specstory\/history)\//i;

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
  if (SKILL.test(path)) return 'runbook';
  const isForAgents = FOR_AGENTS.test(path);
  if (!isForAgents && (RULES_FILE.test(path) || INSTRUCTIONS.some((name) => name.test(path)))) return 'instruction';
  if (CHANGELOG.test(path)) return 'changelog';
  // Of a site's page only the folders above the site count: `specs/blog/tasks.md` is the design of a blog.
  const site = IN_CAPITALS.test(path) ? -1 : path.search(SITE_FOLDER);
  const name = site < 0 ? path : `${path.slice(0, site)}/`;
  if (!isForAgents && (DESIGN_FILE.test(name) || DESIGN_FOLDER.test(name))) return 'design';
  return RUNBOOK_FILE.test(name) || RUNBOOK_FOLDER.test(name) ? 'runbook' : undefined;
}

// The length of the longest of `places` that is this file or holds it, or -1. The top of the repository is ''.
function closestMatch(places: string[], path: string): number {
  const around = places.filter((place) => !place || `${path}/`.toLowerCase().startsWith(`${place.toLowerCase()}/`));
  return Math.max(-1, ...around.map((place) => place.length));
}
