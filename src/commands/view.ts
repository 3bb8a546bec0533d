import type { Health } from '../contract/memory.ts';
import type { Index } from '../memory/open.ts';
import type { RecallOptions } from '../project/environment.ts';
import { findProgram } from '../project/project.ts';
import { openRulebook } from '../rules/active.ts';
import { oneLine, plural } from '../text/display.ts';
import { type Command, withHealth } from './command.ts';
import { paragraphs, problemLines, type Style } from './format.ts';
import { habits } from './habits.ts';

interface ViewInput {
  out?: string;
  /** Show the page in a browser. */
  opens: boolean;
}

interface ViewData extends Health {
  path: string;
  bytes: number;
  sessions: number;
}

export const viewCommand: Command<ViewInput, ViewData> = {
  name: 'view',
  summary: "write the project's memory as one HTML page and, on a terminal, open it",
  flags: [['--out <file>', 'where to write it; the name ends in .html (default: in the private cache)']],
  readInput: ({ flags: { out } }) => ({ out, opens: process.stdout.isTTY === true }),
  run: view,
  text: viewText,
};

async function view({ out, opens }: ViewInput, options: RecallOptions): Promise<ViewData> {
  const { gather } = await import('../view/gather.ts');
  const { PAGE_FILE, toHtml } = await import('../view/html.ts');
  const { writeOutFile } = await import('./out-file.ts');
  const { steps, failures } = await habits({}, options);
  const { rules } = await openRulebook(options, { looksAgain: true });
  return withHealth(options, async (searcher) => {
    const data = gather(searcher, rules, { steps, failures });
    const html = toHtml(data);
    const path = writeOutFile(searcher, PAGE_FILE, out, html);
    if (opens) await openInBrowser(path, searcher);
    return { path, bytes: Buffer.byteLength(html), sessions: data.sessions.length };
  });
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

// Where no browser opens, as over SSH, the printed path has to do.
async function openInBrowser(path: string, { environment, project }: Index): Promise<void> {
  const opener = findProgram(OPENERS[process.platform] ?? 'xdg-open', environment, project);
  if (!opener) return;
  const { execa } = await import('execa');
  execa(opener, [path], { detached: true, stdio: 'ignore', reject: false }).unref();
}

function viewText(data: ViewData, style: Style): string {
  const { path, bytes, sessions } = data;
  const heading = `Wrote a page of ${plural(sessions, 'session')} (${(bytes / 1e6).toFixed(1)} MB), which only you can read:`;
  return paragraphs([heading, `  ${style.bold(oneLine(path))}`], problemLines(data, style));
}
