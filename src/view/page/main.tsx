// The page that `recall view` writes. It runs in a browser, and has nothing but the data beside it.
import { render, type VNode } from 'preact';
import { Conversation } from './conversation.tsx';
import { data, formatMinute, linkTo, type Query, readAddress } from './data.ts';
import { MemoryView, Missing, Notes, Rules } from './notes.tsx';
import { Overview } from './overview.tsx';
import { Recalls } from './recalls.tsx';
import { indexOn, Search } from './search.tsx';
import { Sessions } from './sessions.tsx';
import './page.css';

const TABS = ['Overview', 'Sessions', 'Rules', 'Notes', 'Recalls'];
const VIEWS = new Map<string, (props: { query: Query }) => VNode>([
  ['overview', Overview],
  ['sessions', Sessions],
  ['session', Conversation],
  ['rules', Rules],
  ['notes', Notes],
  ['memory', MemoryView],
  ['recalls', Recalls],
  ['search', Search],
]);

// One search is one step in the browser's history, however many keys it took.
function search(q: string): void {
  history[readAddress().view === 'search' ? 'replaceState' : 'pushState'](null, '', linkTo('search', { q }));
  show();
}

function Page({ view, query }: { view: string; query: Query }): VNode {
  const View = VIEWS.get(view) ?? Missing;
  const current = view === 'session' ? 'sessions' : view;
  return (
    <>
      <header class="top">
        <a class="brand" href={linkTo('overview')}>
          memory-recall
        </a>
        <nav>
          {TABS.map((tab) => (
            <a href={linkTo(tab.toLowerCase())} aria-current={tab.toLowerCase() === current && 'page'}>
              {tab}
            </a>
          ))}
        </nav>
        <search>
          <input
            type="search"
            aria-label="Search"
            placeholder="Search everything"
            value={query.q ?? ''}
            onInput={(event) => search(event.currentTarget.value)}
          />
          <kbd>/</kbd>
        </search>
      </header>
      <main tabIndex={-1}>
        {data.problems.map((problem) => (
          <p class="notice">{problem}</p>
        ))}
        <View query={query} />
      </main>
      <footer>
        Written by <code>recall view</code> on {formatMinute(data.writtenAt)}. What looks like a credential is masked.
      </footer>
    </>
  );
}

function show(): void {
  render(<Page {...readAddress()} />, document.body);
  document.title = `${document.querySelector('h1')?.textContent ?? data.project} · memory-recall`;
  const turn = document.querySelector<HTMLElement>('.turn[aria-current=true]');
  turn?.scrollIntoView();
  turn?.focus({ preventScroll: true });
}

addEventListener('hashchange', () => {
  // Going back finds an entry that is marked, and the browser puts it where it was.
  if (!history.state) scrollTo(0, 0);
  history.replaceState('seen', '');
  show();
  // The link that was followed may be gone, and the keyboard's place with it.
  if (document.activeElement === document.body) document.querySelector('main')?.focus({ preventScroll: true });
});
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  document.querySelector<HTMLInputElement>('search input')?.focus();
});

document.body.replaceChildren();
history.replaceState('seen', '');
show();
setTimeout(indexOn);
