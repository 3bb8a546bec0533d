import { basename } from 'node:path';
import { makeId } from '../../readers/files.ts';
import { dateInName } from '../../readers/markdown/dates.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { commonFields, readTextField, storedId, storedTime } from '../../readers/markdown/fields.ts';
import { storedSuccession, tidySuccession } from '../../readers/markdown/succession.ts';
import type { Warn } from '../../readers/markdown/warn.ts';
import { normalizeType } from '../../text/type-name.ts';
import type { Entry } from '../source.ts';

interface NoteFile {
  /** Its path from the repository or the global folder, with forward slashes. */
  name: string;
  scope: 'project' | 'global';
  /** Given only outside the repository, since a clone makes every file new. */
  fileTime?: number;
}

/** The entry of one note, or none if it is blank. */
export async function readNote(document: Document, { name, scope, fileTime }: NoteFile, warn: Warn): Promise<Entry[]> {
  const common = commonFields(document, name, warn);
  if (!common.content) return [];
  const { type, metadata } = document.fields;
  const stored = (await storedTime(document, warn)) ?? dateInName(basename(name));
  return [
    {
      ...common,
      id: storedId(document, warn) ?? (scope === 'global' ? makeId('notes', scope, name) : makeId('notes', name)),
      kind: 'memory',
      type: normalizeType(readTextField(type ?? (metadata as { type?: unknown } | undefined)?.type) ?? 'fact'),
      scope,
      time: stored ?? (fileTime === undefined ? undefined : Math.floor(fileTime)),
      succession: tidySuccession(storedSuccession(document)),
    },
  ];
}
