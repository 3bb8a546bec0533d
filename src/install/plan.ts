import { join } from 'node:path';
import { RecallError } from '../contract/errors.ts';
import { isInside, realPath, relativePath } from '../project/paths.ts';
import type { Change } from './change.ts';
import type { Draft, Revision } from './draft.ts';

/** One line of a plan. */
export interface PlanStep {
  action: 'create' | 'edit' | 'remove' | 'keep';
  path: string;
  purpose: string;
}

/** What a draft does to one file or to the files of one folder. */
export function describeStep(draft: Draft, { path, purpose }: Pick<Change, 'path' | 'purpose'>): PlanStep {
  const real = realPath(path);
  return { action: chooseAction(draft.revisions().filter((revision) => isInside(real, revision.path))), path, purpose };
}

function chooseAction(revisions: Revision[]): PlanStep['action'] {
  if (revisions.length === 0) return 'keep';
  if (revisions.every(({ before }) => !before)) return 'create';
  return revisions.every(({ after }) => !after) ? 'remove' : 'edit';
}

/** A cloned repository could otherwise aim a write at any file, with a symlink. */
export function requireInProject(
  project: string | null | undefined,
  { kind, path }: Pick<Change, 'kind' | 'path'>,
): void {
  if (!project || kind === 'personal' || isInProject(project, path)) return;
  const message = `${relativePath(project, path)} leads out of the project's files, to ${realPath(path)}. Nothing was changed. Remove the symlink and run again.`;
  throw new RecallError('VALIDATION_ERROR', message, { path });
}

export function isInProject(project: string, path: string): boolean {
  const real = realPath(path);
  return isInside(project, real) && !isInside(join(project, '.git'), real);
}
