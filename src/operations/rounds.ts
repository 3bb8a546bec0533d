import { wholeNumber } from '../contract/validation.ts';
import { requireReadable } from '../memory/health.ts';
import type { RecallOptions } from '../project/environment.ts';
import { DEFAULT_MAX_BYTES, runRound } from '../protocol/candidates.ts';
import { parseRequest } from '../protocol/request.ts';
import type { RecallRequest, Report, RoundData } from '../protocol/types.ts';
import { withSearcher } from '../search/searcher.ts';

export interface RoundOptions extends RecallOptions {
  /** The most that the reply may take. Default: 16,000. */
  maxBytes?: number | undefined;
  /** The form in which the reply will be read, which is what must fit. Default: JSON. */
  render?: ((data: RoundData) => string) | undefined;
}

async function answerRound(
  step: 'explore' | 'validate',
  input: RecallRequest,
  options: RoundOptions,
): Promise<RoundData> {
  const { maxBytes = DEFAULT_MAX_BYTES, render = JSON.stringify } = options;
  const request = parseRequest(input, step);
  const budget = {
    bytes: wholeNumber('max-bytes', maxBytes, 1),
    sizeOf: (data: RoundData) => Buffer.byteLength(render(data)),
  };
  return withSearcher(options, (searcher) => {
    requireReadable(searcher.health);
    return runRound(searcher, request, step, budget);
  });
}

/** Step 1: runs the 2 or 3 exploration searches and merges their candidates. */
export const explore = (request: RecallRequest, options: RoundOptions = {}): Promise<RoundData> =>
  answerRound('explore', request, options);

/** Step 2, optional: the candidates of the one validation search. */
export const validate = (request: RecallRequest, options: RoundOptions = {}): Promise<RoundData> =>
  answerRound('validate', request, options);

/** Step 3: the report. Stores that fail by now are in its `errors`; they do not cost the report. */
export async function select(input: RecallRequest, options: RecallOptions = {}): Promise<Report> {
  const request = parseRequest(input, 'select');
  const [{ buildReport }, { reportText }] = await Promise.all([
    import('../protocol/report.ts'),
    import('../render/report.ts'),
  ]);
  return withSearcher(options, (searcher) =>
    buildReport(searcher, request, (report) => Buffer.byteLength(`${reportText(report)}\n`)),
  );
}
