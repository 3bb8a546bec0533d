import { join } from 'node:path';
import { RecallError } from '../../contract/errors.ts';
import { isInside, realPath } from '../../project/paths.ts';
import { type ChangeOf, MARK } from '../change.ts';
import { type Draft, unusableFileError } from '../draft.ts';
import type { TraceOf } from '../receipt.ts';
import { filesUnder, MANIFEST } from '../skill-files.ts';

/** Copies the skill into a folder, or brings a copy that the installer made up to date. */
export function applySkill(
  draft: Draft,
  change: ChangeOf<'skill'>,
  earlier?: TraceOf<'skill'>,
): TraceOf<'skill'> | undefined {
  const { path, purpose, files } = change;
  const marked = isMarked(draft, path);
  // A copy on the receipt that has only lost its manifest is still ours.
  if (!marked && holdsAny(draft, path, earlier ? [MANIFEST] : [...files.keys()])) {
    requireSameSkill(draft, path);
    draft.notes.add(`Kept the copy in ${path}, which this installer did not make. Update it the way you got it.`);
    return undefined;
  }
  for (const name of earlier?.files ?? filesUnder(path, 'dist')) draft.write(resolveSkillFile(path, name), undefined);
  for (const [name, content] of files) draft.write(resolveSkillFile(path, name), content);
  // A marked copy with no trace came with a clone, or is the other copy seen through a symlink.
  return marked && !earlier ? undefined : { kind: 'skill', path, purpose, files: [...files.keys()] };
}

/** Removes the files that were copied, unless another copy has taken their place. */
export function revertSkill(draft: Draft, { path, files }: TraceOf<'skill'>): void {
  if (!isMarked(draft, path) && holdsAny(draft, path, [MANIFEST])) {
    draft.notes.add(`Kept ${path}, which is no longer the copy that this installer made.`);
    return;
  }
  for (const name of files) draft.write(resolveSkillFile(path, name), undefined);
}

const isMarked = (draft: Draft, folder: string): boolean => draft.read(join(folder, MANIFEST))?.includes(MARK) === true;

const holdsAny = (draft: Draft, folder: string, names: string[]): boolean =>
  names.some((name) => draft.read(join(folder, name)));

function requireSameSkill(draft: Draft, path: string): void {
  if (draft.read(join(path, 'SKILL.md')) && draft.read(join(path, 'scripts', 'recall.mjs'))) return;
  const message = `${path} holds something other than this skill. Nothing was changed. Move it away and run again.`;
  throw new RecallError('VALIDATION_ERROR', message, { path });
}

function resolveSkillFile(folder: string, name: string): string {
  const path = join(folder, name);
  if (!isInside(realPath(folder), realPath(path))) throw unusableFileError(path, "it leads out of the skill's folder");
  return path;
}
