import { basename, dirname, join } from 'node:path';
import { findAgent } from '../../agents/all.ts';
import { isExcludedSession } from '../../exclusions/exclusions.ts';
import { ifReadable } from '../../project/paths.ts';
import { withFile } from '../../readers/files.ts';
import { readAt } from '../../readers/jsonl/chunks.ts';
import { asTime } from '../../readers/jsonl/fields.ts';
import { findMarkdown, type MarkdownFile } from '../../readers/markdown/walk.ts';
import { findRepositoryFiles, withoutPrivateFiles } from '../../readers/repository-files.ts';
import { stampOf } from '../../readers/stamps.ts';
import { SessionStore } from '../../sessions/store.ts';
import { decodeText } from '../../text/decode.ts';
import type { Scan, Source } from '../source.ts';

const FOLDER = '.specstory/history';

/** The chats that SpecStory has saved in the project as Markdown, whoever had them and with whichever agent. */
export const specstory: Source = { name: 'specstory', perProject: true, discover };

type Chat = MarkdownFile & { directory: string };

async function discover(scan: Scan): Promise<void> {
  const store = new SessionStore(scan, join(scan.project.root, FOLDER), 'chat');
  const seen = new Set<string>();
  // A session is saved again whenever its title changes, and the longest file has all of it.
  for (const { path, stats, directory } of (await findChats(scan)).sort((a, b) => b.stats.size - a.stats.size)) {
    const stamp = stampOf(stats);
    const { id = basename(path, '.md'), agent, start } = scan.cached(path, stamp, () => readHead(path));
    if (seen.has(id)) store.omit('copy');
    else if (isTurnedOff(scan, agent)) store.omit('turnedOff');
    else if (scan.hasSession(id) && !isExcludedSession(scan.settings, id)) store.omit('elsewhere');
    else {
      store.addWhole({ id, path, stamp, directory, created: start ?? timeInName(path) }, async function* (facts) {
        // It brings in the readers of two agents, which a call with nothing new to read does without.
        yield (await import('./chat.ts')).readChat({ path, directory, start }, facts);
      });
    }
    seen.add(id);
  }
  store.finish();
}

// The top of each worktree is read even if git ignores it. A folder below has its own chats if it was opened by itself.
async function findChats(scan: Scan): Promise<Chat[]> {
  const { root, roots } = scan.project;
  const nested = await findRepositoryFiles(scan, 'specstory', (name) => dirname(name).endsWith(`/${FOLDER}`));
  const below = new Set(nested.map((name) => join(root, name, '../../..')));
  const accepts = (name: string): boolean => /^[^.].*\.md$/.test(basename(name));
  const chats = [...roots, ...below].flatMap((directory) => {
    const confinedTo = below.has(directory) ? root : directory;
    return findMarkdown(scan, join(directory, FOLDER), { confinedTo, accepts }).map((file) => ({ ...file, directory }));
  });
  const shared = new Set(await withoutPrivateFiles(scan, join(root, FOLDER), chats));
  return chats.filter((chat) => shared.has(chat));
}

const HEAD_BYTES = 2048;
const SESSION_LINE = /^<!-- ([\w ]{1,40}) Session ([\w.-]{1,100})(?: \((.*)\))? -->/m;

/** What a chat says of its session before its first message. Early versions say nothing. */
function readHead(path: string): { id?: string; agent?: string; start?: number } {
  const bytes = ifReadable(() => withFile(path, (file) => readAt(file, Buffer.alloc(HEAD_BYTES), 0)));
  const [head = ''] = decodeText(bytes ?? Buffer.alloc(0)).split(/^_\*\*/m, 1);
  const [, agent, id, time] = SESSION_LINE.exec(head) ?? [];
  return { id, agent, start: asTime(time) };
}

// A name with no zone has the author's local time.
function timeInName(path: string): number | undefined {
  const [, day, clock = '', zone = ''] =
    /^(\d{4}-\d\d-\d\d)_(\d\d(?:-\d\d){1,2}(?!\d))(Z|[+-]\d{4})?/.exec(basename(path)) ?? [];
  return asTime(`${day}T${clock.replaceAll('-', ':')}${zone}`);
}

// Whoever turns an agent off does not want its sessions by another road. SpecStory has names such as `Codex CLI`.
function isTurnedOff({ settings }: Scan, agent = ''): boolean {
  const words = agent.toLowerCase().split(' ');
  return settings.off.some((source) => findAgent(source) && words.includes(source.replace(/-.*/, '')));
}
