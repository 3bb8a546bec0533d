// All that is kept out of the index passes through here: what a person marked as private, and credentials.
import type { SourceName } from '../contract/memory.ts';
import type { Batch, Entry } from '../sources/source.ts';
import { mask, REDACTED, secretSpans } from '../text/mask.ts';
import { withoutPrivateText } from '../text/private.ts';
import { asksForSecret } from '../text/secrets/asked.ts';

/** A person chose to save what these hold, so it is never altered. */
const SAVED_BY_PEOPLE: SourceName[] = ['notes', 'adr', 'docs'];
/** A shorter secret may also be an ordinary word or number. */
const SHORTEST_REPEATED = 8;
const MOST_REPEATED = 20;

const isTyped = ({ kind, type }: Entry): boolean => kind === 'turn' && (type === 'user' || type === 'answer');

/** A session's title as it may be shown. It is often the start of a prompt. */
export function hideInTitle(title: string, redact: boolean): string {
  const text = withoutPrivateText(title, { isTyped: true });
  return redact ? mask(text, { isTyped: true }) : text;
}

/** An entry without the private text of a prompt, which an agent's turn or summary may quote. */
export function hidePrivateText(entry: Entry): Entry {
  if (entry.kind !== 'turn' && entry.kind !== 'digest') return entry;
  const content = withoutPrivateText(entry.content, { isTyped: isTyped(entry) });
  return { ...entry, content, ...(entry.title && { title: hideInTitle(entry.title, false) }) };
}

/** Whether the first prompt of a batch has private text. */
export function opensPrivately({ entries, provisional = [] }: Batch): true | undefined {
  const prompt = entries.find(isTyped) ?? provisional.find(isTyped);
  return (prompt && hidePrivateText(prompt).content !== prompt.content) || undefined;
}

/** Takes the entries of a unit in order, and gives each with its credentials masked. */
export class Masker {
  isSecretAsked: boolean;
  /** The secrets in this exchange's prompt. The agent may repeat them where nothing gives them away. */
  private promptSecrets: string[] = [];

  constructor(isSecretAsked = false) {
    this.isSecretAsked = isSecretAsked;
  }

  take(entry: Entry): Entry {
    const content = this.maskContent(entry);
    const maskName = (name: string): string => mask(name, { isTyped: true });
    const masked = { ...entry, content };
    if (entry.title) masked.title = maskName(entry.title);
    if (entry.keywords) masked.keywords = maskName(entry.keywords);
    if (entry.tags) masked.tags = [...new Set(entry.tags.map(maskName))];
    if (entry.madeCommits)
      masked.madeCommits = entry.madeCommits.map((made) => ({ ...made, subject: mask(made.subject) }));
    if (entry.recalls)
      masked.recalls = entry.recalls.map((each) =>
        'objective' in each ? { ...each, objective: maskName(this.withoutRepeats(each.objective)) } : each,
      );
    masked.isRedacted ||=
      content !== entry.content || masked.title !== entry.title || masked.tags?.includes(REDACTED) === true;
    return masked;
  }

  private withoutRepeats(text: string): string {
    return this.promptSecrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  }

  private maskContent(entry: Entry): string {
    if (!entry.continuesExchange) this.promptSecrets = [];
    const text = this.withoutRepeats(entry.content);
    if (!isTyped(entry)) {
      if (entry.type === 'assistant') this.isSecretAsked = asksForSecret(text);
      return mask(text);
    }
    // An `answer` turn opens with its own question.
    const isAsked = entry.type === 'answer' ? asksForSecret(/^[^?\n]*\??/.exec(text)?.[0] ?? '') : this.isSecretAsked;
    const context = { isTyped: true, isAsked };
    const secrets = secretSpans(text, context).map((span) => text.slice(...span));
    this.promptSecrets.push(...secrets.filter(isUnmistakable).slice(0, MOST_REPEATED - this.promptSecrets.length));
    this.isSecretAsked = false;
    return secrets.length ? mask(text, context) : text;
  }
}

// A password such as `postgres` is an ordinary word elsewhere.
const isUnmistakable = (secret: string): boolean => secret.length >= SHORTEST_REPEATED && /\d|.[A-Z]/.test(secret);

/** Whether credentials are masked in what a source holds. */
export const isMaskedSource = (source: SourceName): boolean => !SAVED_BY_PEOPLE.includes(source);
