// Notes that fit the worked example in references/worker.md. Each has a word that occurs nowhere else,
// not even in its title, which the brief shows.
export const SELECTED = 'Jobs go through Postgres, so that a retry commits with the order (marmalade).';
export const DISCARDED = ['quokka', 'zeppelin'];

const note = (id, title, text) => `---\nid: ${id}\ntype: decision\ntitle: ${title}\ntags: [queue]\n---\n${text}\n`;

export const NOTES = {
  '.memory/backend.md': note('queue-backend', 'The job queue backend', SELECTED),
  '.memory/dashboard.md': note('queue-dashboard', 'The dashboard', 'The quokka page charts job queue retry backoff.'),
  '.memory/letters.md': note('dead-letters', 'The report', 'The zeppelin report counts each dead letter.'),
};

/** A prompt on which these notes bear. */
export const BEARING_PROMPT = 'Change how a retry of the job queue commits to Postgres';
