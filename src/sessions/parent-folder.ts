// A session that began in the folder above the repository may have worked in several projects. Only its work here is read.
import { basename, join } from 'node:path';
import { isInside } from '../project/paths.ts';
import type { Batch, Entry, Unit } from '../sources/source.ts';
import { splitExchanges } from './exchange.ts';
import { pathInRepository } from './session.ts';

/** The unit of a session that names `parent` as its working directory, with only its work in `root`. */
export function keepWorkIn(unit: Unit, parent: string, root: string): Unit {
  const keep = (entries: Entry[]): Entry[] =>
    splitExchanges(entries).flatMap((exchange) => keepOfExchange(exchange, parent, basename(root)));

  // Its title, its summaries and its faults are those of all its projects.
  async function* read(cursor?: unknown): AsyncGenerator<Batch> {
    for await (const { entries, provisional = [], title: _title, warnings: _warnings, ...marks } of unit.read(cursor)) {
      yield { ...marks, entries: keep(entries), provisional: keep(provisional) };
    }
  }
  return { ...unit, directory: root, title: undefined, read };
}

// An exchange is kept if it edited or ran something here, or was only talk while the agent stood here.
function keepOfExchange(exchange: Entry[], parent: string, name: string): Entry[] {
  const { files: edited = [], madeCommits } = exchange[0] ?? {};
  const files = edited.flatMap((file) => pathInRepository(file, '/', { directory: `/${name}`, fromRoot: '' }) ?? []);
  const standsHere = ({ directory = parent }: Entry): boolean => isInside(join(parent, name), directory);
  const runsHere = (turn: Entry): boolean => {
    const folders = listNamedFolders(turn.ranIn ? `cd ${turn.ranIn}` : turn.content, parent, standsHere(turn));
    return folders.length > 0 ? folders.includes(name) : standsHere(turn);
  };
  const commands = exchange.filter(({ type }) => type === 'command');
  const worksElsewhere = files.length < edited.length || !commands.every(runsHere);
  if (!files.length && !commands.some(runsHere) && (worksElsewhere || !exchange.every(standsHere))) return [];

  let isAfterOwnCommand = false;
  const [first, ...rest] = exchange.filter((turn) => {
    if (turn.type === 'command') isAfterOwnCommand = runsHere(turn);
    if (turn.type === 'command' || (turn.type === 'error' && worksElsewhere)) return isAfterOwnCommand;
    return turn.kind === 'turn';
  });
  return first ? [{ ...first, files, madeCommits, continuesExchange: false }, ...rest] : [];
}

/** The folders of `parent` that a command names. From inside one of them, a relative path names another only by `..`. */
function listNamedFolders(command: string, parent: string, isInsideOne: boolean): string[] {
  const text = command.replaceAll(parent, '..').replaceAll('\\', '/');
  const named = isInsideOne
    ? /\.\.\/([\w.-]+)/g
    : /(?:\.\.\/|(?:\bcd|pushd|-C|--prefix) +["']?(?:\.\/)?(?!\.\.))([\w.-]+)|(?<![^\s"'=])(?:\.\/)?(\w[\w.-]{0,100})\//g;
  return [...text.matchAll(named)].map(([, entered, inPath]) => entered ?? inPath ?? '');
}
