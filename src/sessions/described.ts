// Sessions whose log says nothing of itself: a JSON file beside it has the working directory and the title.
import { ifReadable } from '../project/paths.ts';
import { readCached, readJsonFile } from '../readers/files.ts';
import { asFields, asString, type Fields } from '../readers/jsonl/fields.ts';
import { shortHash } from '../text/hash.ts';
import { titleEvents } from './events.ts';
import { findLog, type Header, type Log } from './folders.ts';
import type { Adapter } from './log.ts';
import type { SessionStore } from './store.ts';

/** Offers the log at `path`, if there is one. Gives the session if it is asked for. */
export function addDescribedLog<State extends object>(
  store: SessionStore,
  { id, path, description }: { id: string; path: string; description: string },
  pickHeader: (description: Fields) => Header,
  adapter: Adapter<State>,
): Log | undefined {
  const readDescription = (): Fields => asFields(readJsonFile(description));
  const log = findLog(store.scan, path, id, () => undefined);
  if (!log) return undefined;
  const header = readCached(store.scan, description, (): Header => {
    const fields = ifReadable(readDescription);
    // The title may be the opening prompt, so only its hash is cached. A new title makes the log be read anew.
    return fields
      ? { ...pickHeader(fields), variant: shortHash(asString(fields.title) ?? '') }
      : { isUnreadable: true };
  });
  const session = { ...log, ...header };
  store.addLog(session, (): Adapter<State> => {
    const title = titleEvents(readDescription().title);
    return {
      start: adapter.start,
      read(record, line, state) {
        const step = adapter.read(record, line, state);
        return step && { ...step, events: [...step.events, ...title] };
      },
    };
  });
  return store.omissionOf(session) ? undefined : session;
}
