// The page in a real browser: `npm run test:page`.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../support/browser.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { commit } from '../support/git.ts';
import { inventProject } from '../support/invented-project.ts';
import { scratch } from '../support/scratch.ts';

const browser = await launchBrowser();
after(() => browser.close());

const write = (box) => pathToFileURL(box.run('recall', ['view']).data.path).href;
const shop = write(inventProject());
const TABS = ['overview', 'sessions', 'rules', 'notes', 'recalls'];

/** Opens a page. Its test fails if the page logs an error, opens a dialog or asks for anything but itself. */
async function open(t, url, options = {}) {
  const page = await browser.newPage({ timezoneId: 'UTC', locale: 'en-US', offline: true, ...options });
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('dialog', (dialog) => troubles.push('a dialog') && dialog.dismiss());
  page.on('request', (request) => request.isNavigationRequest() || troubles.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(troubles, [])));
  await page.goto(url);
  return page;
}

const sees = (page, text) => page.locator('main').getByText(text).filter({ visible: true }).first().waitFor();

async function go(page, hash) {
  await page.goto(`${page.url().split('#')[0]}#${hash}`);
  await page.reload();
}

test('a bar leads to what was done that week, and the filters survive a reload', async (t) => {
  const page = await open(t, shop);
  await page.getByRole('link', { name: /^Feb 3, 2026: 2 sessions/ }).click();
  await sees(page, /^6 sessions$/);
  assert.match(await page.locator('h1').innerText(), /Feb 2\s–\s8, 2026/);
  await page.getByLabel('Agent').selectOption('codex');
  await sees(page, /^2 sessions$/);
  await page.getByLabel('Branch').selectOption('stock');
  await sees(page, /^1 session$/);
  await page.reload();
  assert.deepEqual(await page.locator('a.title').allInnerTexts(), ['Two people bought the last teapot at once']);
});

test('a session reads as a conversation, with its failures folded, its commit and its resume command', async (t) => {
  const page = await open(t, shop);
  await page.getByRole('link', { name: /^Retry failed payment/ }).click();
  await sees(page, /claude --resume [\da-f-]{36}/);
  assert.equal(await page.locator('.prose li strong').first().innerText(), 'Change:');
  assert.equal(await page.getByText('AssertionError').count(), 0);
  await page.getByText('1 failure').click();
  await sees(page, 'AssertionError');
  await page.getByRole('link', { name: 'Retry webhooks with backoff and a key' }).click();
  await sees(page, /remember --forget git-/);
});

test('it tells the rules, the habits, what supersedes what, and what was recalled', async (t) => {
  const page = await open(t, shop);
  for (const [tab, ...texts] of [
    ['Rules', /drafts\.\s+Given before "gh pr create"/, /update the changelog before you commit/],
    ['Notes', /Supersedes\s+Background jobs run on Redis/, /Superseded by\s+Jobs live in Postgres/],
    ['Recalls', /Choose how to retry a job\s+decision\s+Jobs live in Postgres/, /Rule\s+Open pull requests as drafts/],
  ]) {
    await page.getByRole('link', { name: tab, exact: true }).click();
    await page.getByRole('heading', { name: tab, exact: true, level: 1 }).waitFor();
    for (const text of texts) assert.match(await page.locator('main').innerText(), text);
  }
});

test('a habit that says something comes before a commoner one of a few words', async (t) => {
  const box = scratch();
  const [filler, habit] = ['yes, looks good', 'Please run the linter before every push'];
  for (const [at, prompt] of [filler, filler, filler, habit, habit].entries())
    claudeTranscript(box, [claudeLine.user(prompt), claudeLine.assistant(`Done ${at}.`)], { session: `s${at}` });
  const page = await open(t, `${write(box)}#rules`);
  assert.deepEqual(await page.locator('.quote').allInnerTexts(), [habit, filler]);
});

test('the keyboard alone searches as it types, and opens a hit at its turn', async (t) => {
  const page = await open(t, shop);
  await page.keyboard.type('/last teap');
  await page.locator('mark', { hasText: 'teapot' }).first().waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.locator('.turn[aria-current=true]:focus').waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.locator('.turn[aria-current=true]').getByText('remember --forget').waitFor();
  await page.reload();
  assert.match(await page.locator('.turn[aria-current=true]').innerText(), /last teapot/);
});

test('no view is wider than a narrow window, and the colours follow the system', async (t) => {
  const page = await open(t, shop, { viewport: { width: 340, height: 700 }, colorScheme: 'dark' });
  for (const view of [...TABS, 'memory?id=cents', 'search?q=cart']) {
    await go(page, view);
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 340, view);
  }
  const brightness = async () =>
    Number(/\d+/.exec(await page.evaluate('getComputedStyle(document.body).backgroundColor')));
  assert.ok((await brightness()) < 50);
  await page.emulateMedia({ colorScheme: 'light' });
  assert.ok((await brightness()) > 200);
});

test('an empty project and a wrong address each say so', async (t) => {
  const page = await open(t, write(scratch()));
  for (const view of [...TABS, 'session?id=none', 'sessions?from=2026-99-99&to=x', 'constructor', 'search?q=(%5B']) {
    await go(page, view);
    assert.ok(await page.locator('.empty').count(), view);
  }
});

test('stored text stays text', async (t) => {
  const markup = '</script><script>alert(1)</script><!--<script><img src=x onerror=alert(2)>';
  const text = `${markup}\n\n[a](javascript:alert(3)) <javascript:alert(4)> [b](//localhost/b) ![c](http://localhost/c.png)`;
  const box = scratch({ '.memory/a.md': `---\nid: a\nwhen: always\n---\n${text}` });
  const id = commit(box, text);
  const { user, assistant, tool } = claudeLine;
  const lines = [user(text, { gitBranch: markup }), tool('Edit', { file_path: markup }), assistant(text)];
  claudeTranscript(box, lines, { session: 'one' });
  const page = await open(t, write(box));
  for (const view of ['overview', 'sessions', 'session?id=one', 'rules', `memory?id=${id}`, 'search?q=onerror']) {
    await go(page, view);
    await sees(page, '<script>alert(1)');
    assert.equal(await page.locator('body :is(script, img, [onerror])').count(), 0, view);
    assert.equal(await page.locator('a[href]:not([href^="#"], [href^="http://localhost/c"])').count(), 0, view);
  }
});

test('its policy stops a script or a picture that gets in all the same', async () => {
  const page = await browser.newPage({ offline: true });
  await page.goto(shop);
  const stopped = await page.evaluate(`new Promise((resolve) => {
    const names = new Set();
    addEventListener('securitypolicyviolation', (event) => names.add(event.effectiveDirective).size > 1 && resolve([...names]));
    setTimeout(resolve, 10000, []);
    document.body.innerHTML = '<img src="http://localhost/a.png" onerror="document.title = 1">';
  })`);
  assert.deepEqual(stopped.sort(), ['img-src', 'script-src-attr']);
});
