// Makes the README's picture, from an invented project. Build first.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../test/support/browser.ts';
import { inventProject } from '../test/support/invented-project.ts';
import { ROOT } from '../test/support/scratch.ts';

const { path } = inventProject().run('recall', ['view']).data;
const browser = await launchBrowser();
const page = await browser.newPage({
  viewport: { width: 1200, height: 758 },
  deviceScaleFactor: 1.2,
  timezoneId: 'UTC',
});
await page.goto(pathToFileURL(path).href);
await page.screenshot({ path: join(ROOT, 'assets', 'view.png') });
await browser.close();
