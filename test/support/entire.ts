import { randomBytes, randomUUID } from 'node:crypto';
import { jsonl } from './scratch.ts';

export const BRANCH = 'refs/heads/entire/checkpoints/v1';

/** The files of one session in a checkpoint. `transcript` is its text, or its records. */
export function storedSession(transcript, { id = randomUUID(), files = {}, ...metadata } = {}) {
  return {
    'metadata.json': JSON.stringify({ session_id: id, created_at: '2026-03-04T11:00:00.123456789Z', ...metadata }),
    'full.jsonl': typeof transcript === 'string' ? transcript : jsonl(transcript.flat()),
    ...files,
  };
}

/** A checkpoint of these sessions. */
export const checkpoint = (sessions, id = randomBytes(6).toString('hex')) => ({
  id,
  files: [
    ['metadata.json', JSON.stringify({ checkpoint_id: id })],
    ...sessions.flatMap((files, at) => Object.entries(files).map(([name, text]) => [`${at}/${name}`, text])),
  ],
});

function describeCommit(box, ref, files, options) {
  const parent = box.git(['for-each-ref', '--format=from %(objectname)', ref], options);
  const changes = files.map(([path, text]) => `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`);
  return `commit ${ref}\ncommitter Test <test@example.com> 1700000000 +0000\ndata 0\n${parent}${changes.join('')}`;
}

/** Adds checkpoints to Entire's branch. */
export function commitToBranch(box, checkpoints, options = {}) {
  const all = checkpoints.flatMap(({ id, files }) =>
    files.map(([path, text]) => [`${id.slice(0, 2)}/${id.slice(2)}/${path}`, text]),
  );
  box.git(['fast-import', '--quiet'], { ...options, input: describeCommit(box, BRANCH, all, options) });
}

/** Stores a checkpoint under a ref of its own, and gives that ref. */
export function commitToRef(box, { id, files }) {
  const ref = `refs/entire/checkpoints/${id.slice(-2)}/${id}`;
  box.git(['fast-import', '--quiet'], { input: describeCommit(box, ref, files, {}) });
  return ref;
}

/** Stores one session in a checkpoint of its own on the branch. */
export const entireSession = (box, transcript, options) =>
  commitToBranch(box, [checkpoint([storedSession(transcript, options)])]);
