import assert from 'node:assert/strict';
import { test } from 'node:test';
import { holdsPath, testCommands } from '../../src/rules/match.ts';

const COMMANDS = [
  {
    step: 'git commit',
    runs: [
      'git add . && git commit -m "x"',
      'git -C x -c a=b --no-pager commit',
      'A=1 sudo -u ann env B=2 /usr/bin/git commit',
      'time timeout 5 Git.exe commit',
      `bash -lc 'cd x; sh -c "git commit"'`,
      'echo $(git \\\n commit) | cat',
      'if true; then git "commit"; fi',
    ],
    doesNot: [
      'echo "git commit"',
      'echo git commit',
      'git log --grep commit',
      'git commit-tree x',
      'cat <<X\ngit commit\nX',
      '# git commit',
    ],
  },
  { step: 'git push', runs: ['git push origin main'], doesNot: ['git stash push', 'git commit -m push'] },
  { step: 'git push --force', runs: ['git push origin --force'], doesNot: ['git push', 'git push --force-with-lease'] },
  { step: 'rm -rf', runs: ['rm -fr x', 'rm -r -f x', 'ls | xargs rm -rf'], doesNot: ['rm -r x'] },
  {
    step: 'npm run test',
    runs: ['npm test', 'npm run test -- x'],
    doesNot: ['npm run test:hosts', 'npm install test'],
  },
  { step: 'npm run test:*', runs: ['npm run test:hosts'], doesNot: ['npm run lint'] },
  {
    step: 'pytest',
    runs: ['uv run pytest', 'python3 -m pytest x', 'npx -y pytest@8'],
    doesNot: ['pip install pytest'],
  },
  { step: './scripts/deploy.sh', runs: ['bash scripts/deploy.sh'], doesNot: ['cat scripts/deploy.sh'] },
];

test("a rule's command is found as a shell would run it", async () => {
  for (const { step, runs, doesNot } of COMMANDS) {
    for (const line of [...runs, ...doesNot])
      assert.equal((await testCommands(line, [step]))(step), runs.includes(line), `${step} in ${line}`);
  }
});

const PATHS = [
  { steps: ['src/db/'], holds: ['src/db/a/b.ts'], doesNot: ['src/dba.ts', 'lib/src/db/a.ts'] },
  { steps: ['./src', 'lib\\db'], holds: ['src/a.ts', 'lib/db/a.ts'], doesNot: ['lib/src/a.ts'] },
  { steps: ['*.{ts,tsx}', '!*.d.ts'], holds: ['a.ts', 'src/a.tsx'], doesNot: ['a.js', 'a.d.ts'] },
  { steps: ['app/[id]/'], holds: ['app/[id]/page.tsx'], doesNot: ['app/[ids]/page.tsx'] },
  { steps: ['.'], holds: ['a', 'src/a'], doesNot: [] },
];

test("a rule's paths are patterns as in .gitignore, or the start of a path", () => {
  for (const { steps, holds, doesNot } of PATHS) {
    for (const path of [...holds, ...doesNot])
      assert.equal(holdsPath(steps, path), holds.includes(path), `${steps} on ${path}`);
  }
});
