import { errorBody } from '../../src/contract/errors.ts';
import { StrayTally } from '../../src/moves/strays.ts';
import { environmentOf } from '../../src/project/environment.ts';
import { openProject } from '../../src/project/project.ts';
import { DEFAULT_SETTINGS } from '../../src/project/settings.ts';
import { sourceOf } from '../../src/sources/all.ts';

/** Discovers and reads one source or agent in a scratch box, with no index in between. */
export async function readSource(
  source,
  box,
  { env = {}, cwd = box.project, settings = {}, allProjects = false } = {},
) {
  const environment = environmentOf({ ...box.env, ...env });
  const project = openProject(cwd, environment);
  const found = { units: [], entries: [], warnings: [], errors: [], places: [], asking: [] };
  const fail = (path, error) => found.errors.push({ ...errorBody(error), path });
  await (source.discover ? source : sourceOf(source)).discover({
    environment,
    project,
    settings: { ...DEFAULT_SETTINGS, ...settings },
    allProjects,
    wants: (directory) => allProjects || project.locate(directory) === 'inside',
    cached: (_key, _stamp, read) => read(),
    cachedAsync: (_key, _stamp, read) => read(),
    keep: () => undefined,
    strays: new StrayTally(project, DEFAULT_SETTINGS, environment).forSource(source.name),
    withhold: () => {},
    hasSession: () => false,
    isTaken: () => false,
    add: (unit) => found.units.push(unit),
    asking: (session) => found.asking.push(session),
    looked: (path, status, detail) => found.places.push({ path, status, detail }),
    warn: (warning) => found.warnings.push(warning),
    fail,
  });
  for (const unit of found.units) {
    try {
      for await (const batch of unit.read()) {
        for (const entry of [...batch.entries, ...(batch.provisional ?? [])]) found.entries.push(entry);
        unit.last = batch;
      }
      found.warnings.push(...(unit.last?.warnings ?? []));
    } catch (error) {
      fail(unit.path, error);
    }
  }
  return found;
}
