import { composeBrief } from '../browse/brief.ts';
import { type CacheReport, cacheReport, type DoctorData, diagnose } from '../browse/doctor.ts';
import type { Health } from '../contract/memory.ts';
import { withIndex } from '../memory/open.ts';
import type { RecallOptions } from '../project/environment.ts';
import { withSearcher } from '../search/searcher.ts';
import { withHealth } from './answer.ts';

export interface IndexData extends Health {
  /** The files and database sessions that hold memory, and how many of them had to be read. */
  units: number;
  read: number;
  cache: CacheReport;
}

export const brief = (options: RecallOptions): Promise<{ brief: string; coverage: Health['coverage'] }> =>
  withSearcher(options, (searcher) => ({ brief: composeBrief(searcher), coverage: searcher.health.coverage }));

export const doctor = (options: RecallOptions): Promise<DoctorData> => withIndex(options, diagnose);

export const warm = (options: RecallOptions & { rebuild?: boolean }): Promise<IndexData> =>
  withHealth(options, (index) => ({ units: index.corpus.units.length, read: index.read, cache: cacheReport(index) }));
