import type { Change } from '../change.ts';
import type { Draft } from '../draft.ts';
import type { Trace, TraceOf } from '../receipt.ts';
import { applyJson, revertJson } from './json.ts';
import { applyPersonal, revertPersonal } from './personal.ts';
import { applySkill, revertSkill } from './skill.ts';
import { applyFile, applyLine, revertFile, revertLine } from './text.ts';

/** Makes a change in the draft, over what an earlier install did there. No trace means nothing to take back. */
export function apply(draft: Draft, change: Change, traces: Trace[]): Trace | undefined {
  const earlier = <Kind extends Trace['kind']>(kind: Kind): TraceOf<Kind> | undefined =>
    traces.find((trace): trace is TraceOf<Kind> => trace.kind === kind && trace.path === change.path);
  switch (change.kind) {
    case 'skill':
      return applySkill(draft, change, earlier('skill'));
    case 'file':
      return applyFile(draft, change, earlier('file'));
    case 'json':
      return applyJson(draft, change, earlier('json'));
    case 'line':
      return applyLine(draft, change, earlier('line'));
    case 'personal':
      return applyPersonal(draft, change, earlier('personal'));
  }
}

/** Takes a change back in the draft. */
export function revert(draft: Draft, trace: Trace): void {
  if (trace.kind === 'skill') revertSkill(draft, trace);
  else if (trace.kind === 'file') revertFile(draft, trace);
  else if (trace.kind === 'json') revertJson(draft, trace);
  else if (trace.kind === 'line') revertLine(draft, trace);
  else revertPersonal(draft, trace);
}
