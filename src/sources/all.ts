import { AGENTS } from '../agents/all.ts';
import { adr } from './adr/source.ts';
import { beads } from './beads/source.ts';
import { docs } from './docs/source.ts';
import { entire } from './entire/source.ts';
import { git } from './git/source.ts';
import { happyMemory } from './happy-memory/source.ts';
import { imported } from './imported/source.ts';
import { notes } from './notes/source.ts';
import type { Source } from './source.ts';
import { specstory } from './specstory/source.ts';

/** Where two stores keep the same text, the earlier one here speaks for both. */
export const SOURCES: Source[] = [
  notes,
  adr,
  happyMemory,
  ...AGENTS.map(sourceOf),
  git,
  docs,
  beads,
  entire,
  imported,
  specstory,
];

// The bundler takes in every file that the pattern matches, so an agent needs no line here.
export function sourceOf({ name, perProject }: (typeof AGENTS)[number]): Source {
  const load = (): Promise<Pick<Source, 'discover'>> => import(`../agents/${name}/source.ts`);
  return { name, perProject, discover: async (scan) => (await load()).discover(scan) };
}
