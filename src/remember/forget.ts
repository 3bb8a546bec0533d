import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { RecallError } from '../contract/errors.ts';
import type { Warning } from '../contract/memory.ts';
import { mapping, parseShape, text, wholeNumber } from '../contract/validation.ts';
import { clearCaches, type Forgotten, forgottenPath, listForgotten } from '../exclusions/forgotten.ts';
import { cacheFolders } from '../index/cache/folders.ts';
import { commit, createDraft, unusableFileError } from '../install/draft.ts';
import { type Index, withIndex } from '../memory/open.ts';
import type { RecallOptions } from '../project/environment.ts';
import { openAskedProject, projectRootOf } from '../project/project.ts';
import { listUserSettingsPaths, loadSettings, userSettingsPath } from '../project/settings.ts';
import { parseSettings, type SettingsFile } from '../project/settings-file.ts';
import { findErrorHiding, findRow } from '../search/memory-of.ts';
import { decodeText } from '../text/decode.ts';
import { parseData } from '../text/parse-data.ts';
import { editExcludedIds } from './settings-edit.ts';

export interface ForgetData {
  ids: string[];
  /** The settings file that lists what is forgotten. */
  path: string;
  /** Present only if a cache could not be cleared. */
  warnings?: Warning[];
}

type Options = Pick<RecallOptions, 'project' | 'env' | 'allProjects'>;

const schema = mapping({ ids: z.array(text(), { error: 'must be a list of ids' }) });

function parseIds(input: unknown): string[] {
  const { ids } = parseShape(schema, input, 'request');
  wholeNumber('The number of ids', ids.length, 1, 100);
  return [...new Set(ids.map((id) => id.trim()))];
}

/** Hides memories and their copies from every answer, and clears them from the caches. Their stores are not changed. */
export async function forget(input: { ids: string[] }, options: Options = {}): Promise<ForgetData> {
  const ids = parseIds(input);
  const added = await withIndex(options, (index) => ids.flatMap((id) => describe(index, id)));
  return change(ids, added, options);
}

/** Brings back memories that were forgotten. */
export const unforget = async (input: { ids: string[] }, options: Options = {}): Promise<ForgetData> =>
  change(parseIds(input), undefined, options);

function describe({ corpus, settings, health }: Index, id: string): Forgotten[] {
  const { row } = findRow(corpus, id) ?? {};
  if (row === undefined) {
    if (settings.excludeIds.includes(id)) return [];
    const failure = findErrorHiding(id, health.errors);
    const advice = failure?.message ?? 'Take an id from a report or from recall search, with the same --project.';
    throw new RecallError(
      failure?.code ?? 'MEMORY_NOT_FOUND',
      `No memory has the id ${id}, so nothing was forgotten. ${advice}`,
      { id },
    );
  }
  const { source, unit } = corpus.unit(row);
  const { kind, session } = corpus.facet(row);
  const project = unit.directory && projectRootOf(unit.directory);
  return [{ id, kind, source, session, project, textHash: corpus.textHash(row) }];
}

// Without `added`, the ids are taken off the list.
async function change(ids: string[], added: Forgotten[] | undefined, options: Options): Promise<ForgetData> {
  const { project, environment } = openAskedProject(options);
  const { settings } = await loadSettings(project, environment);
  const unlisted = ids.filter((id) => !settings.excludeIds.includes(id));
  const existing = listUserSettingsPaths(environment).filter((each) => existsSync(each));
  const [path = userSettingsPath(environment)] = existing;
  if (!added && unlisted.length > 0) {
    const message = `${unlisted[0]} is not listed under exclude_ids in ${path}, so nothing was changed.`;
    throw new RecallError('MEMORY_NOT_FOUND', message, { id: unlisted[0] });
  }
  const dropped = added ? [] : ids;
  const draft = createDraft();
  for (const each of added ? [path] : existing) {
    const old = decodeText(draft.read(each) ?? Buffer.alloc(0));
    const edited = await editChecked(each, old, added ? unlisted : [], dropped);
    if (edited !== old) draft.write(each, edited);
  }
  const noted = listForgotten(settings, environment).filter(({ id, kind }) => kind && !dropped.includes(id));
  draft.write(forgottenPath(environment), `${JSON.stringify([...noted, ...(added ?? [])], null, 2)}\n`);
  commit(draft.revisions());

  const forgotten = listForgotten((await loadSettings(project, environment)).settings, environment);
  const warnings = clearCaches(cacheFolders(environment, project, false), environment, forgotten);
  return { ids, path, ...(warnings.length > 0 && { warnings }) };
}

// The result is read back, so that no unusual layout can cost the person a setting.
async function editChecked(path: string, text: string, added: string[], dropped: string[]): Promise<string> {
  const read = async (source: string): Promise<SettingsFile> => {
    const file = parseSettings(await parseData(source));
    return { ...file, exclude_ids: file.exclude_ids ?? [] };
  };
  const edited = editExcludedIds(text, added, (id) => dropped.includes(id));
  const [before, after] = [await read(text), await read(edited).catch(() => undefined)];
  const wanted = [...(before.exclude_ids ?? []).filter((id) => !dropped.includes(id)), ...added];
  if (isDeepStrictEqual(after && toPlain(after), toPlain({ ...before, exclude_ids: wanted }))) return edited;
  throw unusableFileError(
    path,
    after?.faults[0] ?? 'exclude_ids cannot be changed in this layout, which should be plain YAML',
  );
}

// Leaves out the keys that have no value.
const toPlain = (file: SettingsFile): unknown => JSON.parse(JSON.stringify(file));
