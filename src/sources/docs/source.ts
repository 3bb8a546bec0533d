import { basename, join } from 'node:path';
import { groupBy } from '../../contract/groups.ts';
import { INSTALLER_MARK, SKILL_NAME } from '../../contract/marks.ts';
import { makeId } from '../../readers/files.ts';
import { dateInName } from '../../readers/markdown/dates.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { commonFields, storedTime } from '../../readers/markdown/fields.ts';
import { detectMarkup } from '../../readers/markdown/formats.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import { findRepositoryFiles, quietSearch, withoutPrivateFiles } from '../../readers/repository-files.ts';
import { stampPaths } from '../../readers/stamps.ts';
import { plural } from '../../text/display.ts';
import { shortHash } from '../../text/hash.ts';
import { countLines } from '../../text/lines.ts';
import type { Entry, Scan, Source, Unit } from '../source.ts';
import { classifyDocument, type DocumentType } from './classify.ts';

/** Each is looked at on every call. */
const MOST_DOCUMENTS = 2000;

const HOW_TO_CHOOSE = 'to add or drop a folder, list it under "include_docs" or "exclude_docs" in .memory/config.yaml';

interface FoundDocument {
  /** Its path from the top of the repository. */
  name: string;
  type: DocumentType;
  file: MarkdownFile;
}

/** Agents' instruction files, design documents, runbooks and the changelog. */
export const docs: Source = {
  name: 'docs',
  perProject: true,
  async discover(scan) {
    const documents = await findDocuments(scan);
    for (const document of documents) scan.add(documentUnit(scan, document));
    reportPlaces(scan, documents);
    await reportSkipped(scan, documents);
  },
};

async function findDocuments(scan: Scan): Promise<FoundDocument[]> {
  const { project, settings } = scan;
  const key = shortHash(JSON.stringify([settings.includeDocs, settings.excludeDocs]));
  const names = await findRepositoryFiles(scan, key, (name) => classifyDocument(name, settings) !== undefined);
  const byRealPath = new Map<string, FoundDocument>();
  for (const name of keepNearest(scan, names)) {
    const file = findFile(scan, join(project.root, name), { confinedTo: project.root });
    const type = classifyDocument(name, settings);
    if (!file || !type || scan.isTaken(file.path) || scan.isTaken(file.real)) continue;
    // `CLAUDE.md` is often a symlink to `AGENTS.md`. A file goes by its own name where it has one.
    if (byRealPath.has(file.real) && file.path !== file.real) continue;
    byRealPath.set(file.real, { name, file, type });
  }
  const documents = [...byRealPath.values()];
  const files = documents.map(({ file }) => file);
  const shared = new Set(await withoutPrivateFiles(scan, project.root, files, settings.includeDocs.length > 0));
  return documents.filter(({ file }) => shared.has(file));
}

function keepNearest(scan: Scan, names: string[]): string[] {
  const count = names.length - MOST_DOCUMENTS;
  if (count <= 0) return names;
  const message = `Only the ${MOST_DOCUMENTS} documents nearest to the top of the repository are read, and ${count} are not; ${HOW_TO_CHOOSE}.`;
  scan.warn({ code: 'file_skipped', message, path: scan.project.root, count });
  return names.toSorted((a, b) => a.split('/').length - b.split('/').length).slice(0, MOST_DOCUMENTS);
}

// Each file is a store of its own, so that a `GEMINI.md` which is a copy of `CLAUDE.md` comes back once.
function documentUnit({ project }: Scan, { name, type, file }: FoundDocument): Unit {
  return markdownUnit(file, { store: name, directory: project.root }, (document) =>
    documentEntries(document, name, type),
  );
}

// One line for each file or folder at the top.
function reportPlaces(scan: Scan, documents: FoundDocument[]): void {
  const { root } = scan.project;
  for (const [top, held] of groupBy(documents, ({ name }) => name.split('/', 1)[0] ?? name)) {
    const types = held.map(({ type }) => type);
    const counts = [...new Set(types)].map((type) =>
      plural(types.filter((each) => each === type).length, `${type} file`),
    );
    scan.looked(join(root, top), 'found', counts.join(', '));
  }
}

// A site can have thousands of pages, so their number is cached and their names are not.
async function reportSkipped(scan: Scan, documents: FoundDocument[]): Promise<void> {
  const { project, environment } = scan;
  const read = new Set(documents.map(({ name }) => name));
  const isSkipped = (name: string): boolean =>
    /\.(?:mdx?|markdown)$/i.test(name) && !read.has(name) && !scan.isTaken(join(project.root, name));
  const index = stampPaths(project.repository ? [join(project.repository.gitDir, 'index')] : []);
  const stamp = shortHash(index, [...read].join(), project.nearbyFiles().filter(isSkipped).join());
  for (const root of project.roots) scan.keep(`skipped ${root}`);
  const count = await scan.cachedAsync(`skipped ${project.root}`, stamp, async () => {
    return (await findRepositoryFiles(quietSearch(project, environment), '', isSkipped)).length;
  });
  const why = 'not named as instructions, a design, a runbook or the changelog, or part of a site';
  if (count) scan.looked(project.root, 'skipped', `${plural(count, 'Markdown file')}: ${why}; ${HOW_TO_CHOOSE}`);
}

/** A line that only makes an agent load another file, such as `@AGENTS.md`. */
const IMPORT_LINE = /^@\S+$/gm;

const ignoreWarning = (): void => {};

/** The entries of one document: one, unless the installer's line stands in the middle of it. */
async function documentEntries(document: Document, name: string, type: DocumentType): Promise<Entry[]> {
  const { title, keywords } = commonFields(document, name, ignoreWarning);
  const isOwnSkill = basename(name) === 'SKILL.md' && document.fields.name === SKILL_NAME;
  if (isOwnSkill) return [];
  const inPath = name.split('/').flatMap((part) => dateInName(part) ?? []);
  const time = (await storedTime(document, ignoreWarning)) ?? inPath.at(-1);
  return spansAroundInstallerLine(document)
    .filter(({ content }) => content.replace(IMPORT_LINE, '').trim())
    .map((span, at) => ({
      ...span,
      id: at === 0 ? makeId('docs', name) : makeId('docs', name, at),
      kind: 'memory',
      role: 'document',
      type,
      scope: 'project',
      spansLines: true,
      markup: detectMarkup(name),
      title,
      keywords,
      time,
    }));
}

function spansAroundInstallerLine({ body, line }: Document): { content: string; line: number }[] {
  const mark = body.indexOf(`<!-- ${INSTALLER_MARK} -->`);
  if (mark < 0) return [{ content: body, line }];
  const before = body.slice(0, body.lastIndexOf('\n', mark) + 1).trimEnd();
  const after = body.slice(mark).replace(/.*\s*/, '');
  return [
    { content: before, line },
    { content: after, line: line + countLines(body, 0, body.length - after.length) },
  ];
}
