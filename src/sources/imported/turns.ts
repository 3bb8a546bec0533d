// From a carried turn to an entry, and what is hidden in a session whenever it leaves or enters a machine.
import { hideInTitle, hidePrivateText, Masker } from '../../index/hider.ts';
import { mask, REDACTED } from '../../text/mask.ts';
import type { Entry } from '../source.ts';
import type { CarriedSession, Turn } from './format.ts';

// Notices look for these files on the disk.
const isInRepository = (file: string): boolean => !/^(?:[/\\]|[a-z]:)|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(file);

export const toEntry = (turn: Turn): Entry => ({
  id: turn.id,
  kind: turn.type === 'summary' ? 'digest' : 'turn',
  type: turn.type,
  role: turn.role,
  scope: 'session',
  time: turn.time === undefined ? undefined : Date.parse(turn.time),
  branch: turn.branch,
  title: turn.title,
  content: turn.content,
  isRedacted: turn.content.includes(REDACTED),
  continuesExchange: turn.continues,
  files: turn.files?.filter(isInRepository),
  madeCommits: turn.commits?.map(({ hash, subject, pull_request }) => ({ hash, subject, pullRequest: pull_request })),
  exitCode: turn.exit_code,
  refusedPlan: turn.refused_plan,
  approvedPlan: turn.approved_plan,
});

/** The session without credentials and private text. `rewrite` then has its turn at each text. */
export function hideInSession(session: CarriedSession, rewrite = (text: string): string => text): CarriedSession {
  const masker = new Masker();
  const hide = (text: string): string => rewrite(mask(text));
  const turns = session.turns.map((turn): Turn => {
    const { title, content } = masker.take(hidePrivateText(toEntry(turn)));
    return {
      ...turn,
      branch: turn.branch && hide(turn.branch),
      title: title && rewrite(title),
      content: rewrite(content),
      files: turn.files?.map(hide),
      commits: turn.commits?.map((commit) => ({ ...commit, subject: hide(commit.subject) })),
    };
  });
  return { ...session, title: session.title && rewrite(hideInTitle(session.title, true)), turns };
}
