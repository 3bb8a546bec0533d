// A session as `opencode export` prints it: the rows of the 1.x tables, in one JSON document.
import { asArray, asFields, type Fields } from '../../readers/jsonl/fields.ts';
import type { Format } from '../../readers/jsonl/read.ts';
import { asText, type SqlRow } from '../../readers/sqlite/sql.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { toBatch } from './conversation.ts';
import { toTranscript } from './tables-v1.ts';

/** The format of an exported session. A long one may come as several documents, each with some of its messages. */
export const exportedSession =
  (facts: SessionFacts): Format =>
  (path) => {
    const [messages, parts]: [SqlRow[], SqlRow[]] = [[], []];
    let session: Fields = {};
    return {
      add(document) {
        session = asFields(document.info);
        for (const message of asArray(document.messages).map(asFields)) {
          const info = asFields(message.info);
          messages.push(toMessageRow(info));
          for (const part of asArray(message.parts)) parts.push(toPartRow(asFields(part), info.id));
        }
      },
      take() {
        const { messageID, partID } = asFields(session.revert);
        const conversation = {
          ...toTranscript([messages, parts]),
          title: asText(session.title),
          revert: { message: asText(messageID), part: asText(partID) },
          isImported: () => false,
        };
        return toBatch(conversation, facts, { source: 'opencode', path, keepsImports: false });
      },
    };
  };

// These two give what the statements of `tables-v1.ts` select.
function toMessageRow({ id, role, time, error, summary }: Fields): SqlRow {
  const { created } = asFields(time);
  return [null, id, created, [role, created, asFields(error).name], summary === true];
}

function toPartRow({ id, type, text, synthetic, ignored, tool, state }: Fields, message: unknown): SqlRow {
  const { input, status, output, content, error, metadata } = asFields(state);
  const use = type === 'tool' ? [tool, input, [status, output, content, error, asFields(metadata).exit]] : null;
  return [null, id, message, [type, text, synthetic, ignored], use];
}
