import { randomUUID } from 'node:crypto';
import { constants, copyFileSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Document, visit } from 'yaml';
import { messageOf, RecallError, systemCodeOf } from '../contract/errors.ts';
import { STEP_KEYS } from '../sources/notes/when.ts';
import type { RememberInput } from './input.ts';

/** The file for a note, from which the reader gives back exactly its text. */
export function formatNote(id: string, input: RememberInput, time: Date): string {
  const { text, title, type = 'fact', importance, confidence, when } = input;
  const fields = new Document({
    id,
    type,
    title,
    tags: tidyList(input.tags),
    importance,
    confidence,
    paths: tidyList(input.paths),
    when: when && when !== 'always' ? Object.fromEntries(STEP_KEYS.map((key) => [key, tidyList(when[key])])) : when,
    evidence: tidyList(input.evidence),
    supersedes: tidyList(input.supersedes),
    updated: time.toISOString(),
    verbatim: text !== text.trim() || text.includes('\r') ? true : undefined,
  });
  visit(fields, {
    Seq(_key, list) {
      list.flow = true;
    },
  });
  return `---\n${fields.toString({ lineWidth: 0, flowCollectionPadding: false })}---\n${text}\n`;
}

const tidyList = (list: string[] = []): string[] | undefined => (list.length > 0 ? [...new Set(list)] : undefined);

/** Creates a file whole or not at all. It gives `false`, and changes nothing, if the name is taken. */
export function createFile(path: string, content: string, { isPrivate }: { isPrivate: boolean }): boolean {
  const folder = dirname(path);
  const draft = join(folder, `.${randomUUID()}.tmp`);
  try {
    mkdirSync(folder, { recursive: true, mode: isPrivate ? 0o700 : 0o777 });
    try {
      writeFileSync(draft, content, { flag: 'wx', flush: true, mode: isPrivate ? 0o600 : 0o666 });
      return linkUnlessTaken(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    const message = `Cannot save a note in ${folder}: ${messageOf(error)}. Check that it is a folder you may write to.`;
    throw new RecallError('STORE_ERROR', message, { path: folder });
  }
}

// A rename would replace a file of that name; a hard link fails instead. Without hard links, a copy has to do,
// although one that is interrupted leaves a partial file.
function linkUnlessTaken(draft: string, path: string): boolean {
  try {
    try {
      linkSync(draft, path);
    } catch (error) {
      if (systemCodeOf(error) === 'EEXIST') throw error;
      copyFileSync(draft, path, constants.COPYFILE_EXCL);
    }
    return true;
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST') return false;
    throw error;
  }
}
