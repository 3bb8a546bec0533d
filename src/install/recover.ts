// Finds what the installer wrote where the receipt does not say so: the project has moved, or the receipt was lost.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SKILL_NAME } from '../contract/marks.ts';
import { exitCodeOf, Git } from '../project/git.ts';
import { isInside, readIfFile, realPath, relativePath } from '../project/paths.ts';
import { openProject } from '../project/project.ts';
import { type Change, type ChangeOf, MARK } from './change.ts';
import type { Draft } from './draft.ts';
import { isSameValue, listItems } from './edits/json.ts';
import { hashContent } from './edits/text.ts';
import { INSTALLABLE, type Scope, setUpAgent, skillFolders } from './found-agents.ts';
import { isInProject } from './plan.ts';
import type { Install, Receipt, Trace, TraceOf } from './receipt.ts';
import { HOOK_PURPOSE, isOwnHook, recallScriptPath } from './set-up.ts';
import { filesOfCopy, MANIFEST } from './skill-files.ts';

/** The receipt with all that bears the installer's marks in one scope. It lists only places that an install writes to. */
export async function recoverInstall(draft: Draft, saved: Receipt, scope: Scope): Promise<Receipt> {
  const { project = null } = scope;
  const receipt = project ? followMove(saved, project) : saved;
  const earlier = receipt.installs.find((install) => install.project === project);
  const copies = skillFolders(scope).filter((folder) => isMarked(join(folder, MANIFEST)));
  const { agents, changes } = await findSetUps(scope, copies);
  // A file that the user has edited keeps its mark after an uninstall, so alone it shows no install.
  const isUnedited = (change: Change): boolean => change.kind === 'file' && readIfFile(change.path) === change.content;
  if (!earlier && copies.length === 0 && !changes.some(isUnedited)) return receipt;

  const traces = earlier?.traces ?? [];
  const others = receipt.installs.flatMap((install) => (install === earlier ? [] : install.traces));
  const isListed = (list: Trace[], path: string): boolean => list.some((one) => realPath(one.path) === realPath(path));
  const marked = [...copies.map(traceCopy), ...changes.flatMap((change) => traceChange(draft, change, traces) ?? [])]
    .filter(({ path }) => !isListed(others, path) && (!project || isInProject(project, path)))
    .filter(({ kind, path }) => kind === 'json' || !isListed(traces, path));
  const found = await withoutCommitted(marked, scope, copies);
  if (found.length === 0) return receipt;

  const install: Install = {
    project,
    agents: [...new Set([...(earlier?.agents ?? []), ...agents])],
    hooks: earlier?.hooks ?? (agents.length === 0 || marked.some(holdsHook)),
    traces: joinTraces(traces, found),
  };
  return {
    ...receipt,
    installs: [...receipt.installs.filter((each) => each !== earlier), install],
    folders: [...new Set([...receipt.folders, ...foldersOf(found, project ?? scope.environment.home)])],
  };
}

/** An install whose project is gone, and whose files are all here, has moved here. */
function followMove(receipt: Receipt, project: string): Receipt {
  if (receipt.installs.some((install) => install.project === project)) return receipt;
  for (const install of receipt.installs.toReversed()) {
    const from = install.project;
    if (!from || install.traces.some(({ path }) => isInside(from, path) && existsSync(path))) continue;
    const moved = (path: string): string => (isInside(from, path) ? join(project, relativePath(from, path)) : path);
    const traces = install.traces.map((trace) => ({ ...trace, path: moved(trace.path) }));
    if (traces.length === 0 || !traces.every(({ path }) => existsSync(path))) continue;
    const installs = receipt.installs.map((each) => (each === install ? { ...install, project, traces } : each));
    return { ...receipt, installs, folders: receipt.folders.map(moved) };
  }
  return receipt;
}

const isMarked = (path: string): boolean => readIfFile(path)?.includes(MARK) === true;

/** The agents that have a marked file, and all that an install would write for them. */
async function findSetUps(scope: Scope, skills: string[]): Promise<{ agents: string[]; changes: Change[] }> {
  const agents: string[] = [];
  const changes: Change[] = [];
  for (const agent of INSTALLABLE) {
    const setUp = await setUpAgent(agent, scope, { skills, hooks: true });
    if (!setUp.changes.some(({ path }) => isMarked(path))) continue;
    agents.push(agent.name);
    changes.push(...setUp.changes);
  }
  return { agents, changes };
}

const traceCopy = (path: string): Trace => ({ kind: 'skill', path, purpose: 'the skill', files: filesOfCopy(path) });

function traceChange(draft: Draft, change: Change, traces: Trace[]): Trace | undefined {
  const { kind, path, purpose } = change;
  if (kind === 'json') return traceItems(draft, change, findJsonTrace(traces, path));
  const text = readIfFile(path);
  if (!text?.includes(MARK)) return undefined;
  return kind === 'line'
    ? { kind, path, purpose, blank: null }
    : { kind: 'file', path, purpose, hash: hashContent(text) };
}

const findJsonTrace = (traces: Trace[], path: string): TraceOf<'json'> | undefined =>
  traces.find((trace): trace is TraceOf<'json'> => trace.kind === 'json' && trace.path === path);

const NAMES_SKILL = new RegExp(`/${SKILL_NAME}/(?:scripts/recall\\.mjs|references/)`);

// Where the receipt lists the file, a rule that it does not list is the user's.
function traceItems(draft: Draft, change: ChangeOf<'json'>, listed: TraceOf<'json'> | undefined): Trace | undefined {
  const { path, purpose, items, seed = '{}\n' } = change;
  if (!readIfFile(path)?.includes(SKILL_NAME)) return undefined;
  const isOwnRule = (item: unknown): boolean =>
    !listed && typeof item === 'string' && (NAMES_SKILL.test(item) || items.some((own) => own.item === item));
  const additions = [...new Map(items.map(({ keys }) => [keys.join(), keys])).values()]
    .flatMap((keys) => listItems(draft, path, keys).map((item) => ({ keys, item, depth: 0, gap: '' })))
    .filter(({ item }) => isOwnRule(item) || isOwnHook(item))
    .filter(({ item }) => !listed?.additions.some((known) => isSameValue(known.item, item)));
  return additions.length ? { kind: 'json', path, purpose, additions, seed, blank: null } : undefined;
}

const holdsHook = (trace: Trace): boolean =>
  trace.kind === 'json' ? trace.additions.some(({ item }) => isOwnHook(item)) : trace.purpose === HOOK_PURPOSE;

/** What was committed with its mark is the team's. In such a file, only the items that name a copy here are the user's. */
async function withoutCommitted(traces: Trace[], { environment, project }: Scope, copies: string[]): Promise<Trace[]> {
  const git = project && traces.length > 0 && Git.find(environment, openProject(project, environment));
  if (!project || !git) return traces;
  const nameOf = ({ kind, path }: Trace): string =>
    relativePath(project, kind === 'skill' ? join(path, MANIFEST) : path);
  const marks = ['-e', MARK, '-e', recallScriptPath(SKILL_NAME)];
  const listing = await git.text(['grep', '-lzF', ...marks, 'HEAD', '--', ...traces.map(nameOf)]).catch((error) => {
    // No file matches, or there is no commit.
    if (exitCodeOf(error)) return '';
    throw error;
  });
  return traces.flatMap((trace) => {
    if (!listing.split('\0').includes(`HEAD:${nameOf(trace)}`)) return trace;
    if (trace.kind !== 'json') return [];
    const additions = trace.additions.filter(({ item }) =>
      copies.some((copy) => JSON.stringify(item).includes(recallScriptPath(copy))),
    );
    return additions.length ? { ...trace, additions } : [];
  });
}

// Items are taken out from last to first, so the found ones go first: the listed ones may have been added after them.
function joinTraces(listed: Trace[], found: Trace[]): Trace[] {
  const joined = listed.map((trace) => {
    const more = findJsonTrace(found, trace.path)?.additions;
    return more && trace.kind === 'json' ? { ...trace, additions: [...more, ...trace.additions] } : trace;
  });
  return [...joined, ...found.filter(({ path }) => !findJsonTrace(listed, path))];
}

/** The folders below `root` that hold these files. Uninstall removes those that it leaves empty. */
function foldersOf(traces: Trace[], root: string): string[] {
  const above = (path: string): string[] => {
    const folder = dirname(path);
    return isInside(root, folder) && !isInside(folder, root) ? [folder, ...above(folder)] : [];
  };
  return traces
    .flatMap((trace) => (trace.kind === 'skill' ? trace.files.map((name) => join(trace.path, name)) : trace.path))
    .flatMap(above);
}
