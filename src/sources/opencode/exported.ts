// A session as `opencode export` prints it: the rows of the 1.x tables, in one JSON document.
import { type Fields, fieldsOf, listOf } from '../../readers/jsonl/fields.ts';
import type { Format } from '../../readers/jsonl/format.ts';
import { asText, type Row } from '../../readers/sqlite/sql.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { batchOf } from './batch.ts';
import { transcriptOf } from './tables-v1.ts';

/** The format of an exported session. A long one may come as several documents, each with some of its messages. */
export const exportedSession =
  (facts: SessionFacts): Format =>
  (path) => {
    const [messages, parts]: [Row[], Row[]] = [[], []];
    let session: Fields = {};
    return {
      add(document) {
        session = fieldsOf(document.info);
        for (const message of listOf(document.messages).map(fieldsOf)) {
          const info = fieldsOf(message.info);
          messages.push(toMessageRow(info));
          for (const part of listOf(message.parts)) parts.push(toPartRow(fieldsOf(part), info.id));
        }
      },
      take() {
        const { messageID, partID } = fieldsOf(session.revert);
        const conversation = {
          ...transcriptOf([messages, parts]),
          title: asText(session.title),
          revert: { message: asText(messageID), part: asText(partID) },
          isImported: () => false,
        };
        return batchOf(conversation, facts, { source: 'opencode', path, keepsImports: false });
      },
    };
  };

// These two give what the statements of `tables-v1.ts` select.
function toMessageRow({ id, role, time, error, summary }: Fields): Row {
  const { created } = fieldsOf(time);
  return [null, id, created, [role, created, fieldsOf(error).name], summary === true];
}

function toPartRow({ id, type, text, synthetic, ignored, tool, state }: Fields, message: unknown): Row {
  const { input, status, output, content, error, metadata } = fieldsOf(state);
  const use = type === 'tool' ? [tool, input, [status, output, content, error, fieldsOf(metadata).exit]] : null;
  return [null, id, message, [type, text, synthetic, ignored], use];
}
