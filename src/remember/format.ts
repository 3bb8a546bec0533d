import { Document, visit } from 'yaml';
import type { RememberInput } from './types.ts';

/** The file for a note, from which the reader gives back exactly its text. */
export function formatNote(id: string, input: RememberInput, time: Date): string {
  const { text, title, type = 'fact', importance, confidence } = input;
  const [tags, paths, supersedes] = [input.tags, input.paths, input.supersedes].map((list) =>
    list?.length ? [...new Set(list)] : undefined,
  );
  const verbatim = text !== text.trim() || text.includes('\r') ? true : undefined;
  const updated = time.toISOString();
  const fields = new Document({ id, type, title, tags, importance, confidence, paths, supersedes, updated, verbatim });
  visit(fields, {
    Seq(_key, list) {
      list.flow = true;
    },
  });
  return `---\n${fields.toString({ lineWidth: 0, flowCollectionPadding: false })}---\n${text}\n`;
}
