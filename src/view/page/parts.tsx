// What several views are built from.
import MarkdownIt from 'markdown-it';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { flatten, isBare, singleQuoted } from '../../text/display.ts';
import type { Item } from '../types.ts';
import { colourOf, type Found, findMemory, linkToMemory, titleOf } from './data.ts';

export type Children = { children?: ComponentChildren };

// Stored text stays text: no HTML, no picture, and no link but one to the web, which is followed only on a click.
const parser = new MarkdownIt({ breaks: true }).disable('image');
parser.validateLink = (url) => /^https?:\/\//i.test(url);

export function Markdown({ text }: { text: string }): VNode {
  const html = useMemo(() => parser.render(text), [text]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

const AS_WRITTEN = ['command', 'error', 'commit'];

export const Text = ({ item: { id, type, text, isCut } }: { item: Item }): VNode => (
  <>
    {AS_WRITTEN.includes(type) ? <pre class={type}>{text}</pre> : <Markdown text={text} />}
    {isCut && <Command label="Read the rest" text={`recall get ${asWord(id)}`} />}
  </>
);

export const Agent = ({ name }: { name: string }): VNode => (
  <span class={`agent ${colourOf(name)}`}>{titleOf(name)}</span>
);

export const Heading = ({ title, children }: Children & { title: string }): VNode => (
  <header class="heading">
    <h1>{title}</h1>
    <div class="facts">{children}</div>
  </header>
);

export const Card = ({ title, more, children }: Children & { title: string; more?: ComponentChildren }): VNode => (
  <section class="card">
    <header>
      <h2>{title}</h2>
      {more}
    </header>
    {children}
  </section>
);

export const Empty = ({ children }: Children): VNode => <p class="empty">{children}</p>;

/** What is folded is built only when it is opened. */
export function Fold(props: Children & { summary: ComponentChildren; class?: string; isOpen?: boolean }): VNode {
  const [isOpen, setOpen] = useState(props.isOpen ?? false);
  return (
    <details class={props.class} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen && props.children}
    </details>
  );
}

/** A long list, shown a part at a time. */
export function Paged<T>({ all, size = 40, show }: { all: T[]; size?: number; show: (each: T) => VNode }): VNode {
  const [count, setCount] = useState(size);
  return (
    <>
      {all.slice(0, count).map(show)}
      {count < all.length && (
        <button type="button" class="more" onClick={() => setCount(count * 3)}>
          Show more ({(all.length - count).toLocaleString()} left)
        </button>
      )}
    </>
  );
}

export const asWord = (text: string): string => (isBare(text) ? text : singleQuoted(text));

export function Command({ label, text }: { label: string; text: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <div class="shell">
      <span>{label}</span>
      <code>{text}</code>
      <button type="button" onClick={copy} onBlur={() => setCopied(false)}>
        {isCopied ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}

/** A memory's id, which unfolds to the commands that correct or forget it. */
export const Id = ({ id, isOpen }: { id: string; isOpen?: boolean }): VNode => (
  <Fold
    class="id"
    isOpen={isOpen}
    summary={
      <>
        <code>{id}</code>
        <span>Correct or forget</span>
      </>
    }
  >
    <p class="hint">Run one in a terminal, in the project's folder.</p>
    <Command label="Correct" text={`remember "What is true instead" --supersedes ${asWord(id)}`} />
    <Command label="Forget" text={`remember --forget ${asWord(id)}`} />
  </Fold>
);

const NAME_CHARACTERS = 200;
export const nameOf = ({ item, kind }: Found): string =>
  (kind !== 'turn' && item.title) || flatten(item.text.slice(0, NAME_CHARACTERS));

export function MemoryLink({ id }: { id: string }): VNode {
  const found = findMemory(id);
  if (!found) return <span class="dim line">A memory that was forgotten or removed, or is not in this page</span>;
  return (
    <a class="line" href={linkToMemory(found)}>
      {nameOf(found)}
    </a>
  );
}

export const Notices = ({ item: { notices = [] } }: { item: Item }): VNode => (
  <>
    {notices.map((notice) => (
      <p class="notice">
        {'by' in notice && notice.by ? (
          <>
            {notice.message.replace(`${notice.by}.`, '')}
            <MemoryLink id={notice.by} />
          </>
        ) : (
          notice.message
        )}
      </p>
    ))}
  </>
);

export const CommitLine = ({ id }: { id: string }): VNode => (
  <div class="landed">
    <code>{id.replace(/^git-/, '').slice(0, 7)}</code>
    <MemoryLink id={id} />
  </div>
);
