import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter } from 'node:path';

/** The id of the memory for a revision. */
export const idAt = (box, revision = 'HEAD', options = {}) =>
  `git-${box.git(['rev-parse', revision], options).slice(0, 10)}`;

/** Commits these files and all else that has changed, and gives the id of the commit's memory. */
export function commit(box, message, files = {}, { author, ...options } = {}) {
  box.write(files).git(['add', '-A'], options);
  const by = author ? [`--author=${author} <someone@example.com>`] : [];
  box.git(['commit', '-q', '--allow-empty', '--cleanup=verbatim', '-m', message, ...by], options);
  return idAt(box, 'HEAD', options);
}

/** Adds many commits to a branch at once, all in one second. Their hashes depend on their messages and parents alone. */
export function importCommits(box, branch, messages, from) {
  const commits = messages.map(
    (message, at) =>
      `commit refs/heads/${branch}\ncommitter Test <test@example.com> 1700000000 +0000\ndata ${Buffer.byteLength(message)}\n${message}\n${from && at === 0 ? `from ${from}\n` : ''}`,
  );
  box.git(['fast-import', '--quiet', '--force'], { input: commits.join('') });
}

/** Variables under which each start of git is recorded, and a function that gives the commands since it was last called. */
export function watchGit(box) {
  const real = execFileSync('sh', ['-c', 'command -v git'], { env: box.env, encoding: 'utf8' }).trim();
  const log = box.path('~/git-calls');
  box.write({ '~/watched/git': `#!/bin/sh\necho "$*" >> '${log}'\nexec '${real}' "$@"\n` });
  chmodSync(box.path('~/watched/git'), 0o755);
  function calls() {
    const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
    rmSync(log, { force: true });
    return lines;
  }
  return { env: { PATH: box.path('~/watched') + delimiter + box.env.PATH }, calls };
}
