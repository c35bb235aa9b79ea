import type { ReactNode } from 'react';
import { Badge } from '../../components/parts';
import { Shell } from '../../components/Shell';
import { currentExchange } from '../../server/host';
import { definePage } from '../../server/page';

const OPERATORS = [
  ['"no route to host"', 'These words, in this order'],
  ['not:windows', 'Leave out threads with this word'],
  ['forum:example.org', 'One forum; site: does the same'],
  ['board:hardware', 'One board of a forum'],
  ['tag:wifi', 'Threads with this tag'],
  ['author:maria', 'Threads that this person asked or answered'],
  ['after:2023', 'From this date on'],
  ['before:2020-06', 'Earlier than this date'],
  ['is:solved', 'Threads with an accepted or a likely fix'],
  ['is:unsolved', 'Threads with neither'],
] as const;

const KEYS = [
  ['/', 'Go to the search box'],
  ['j', 'Next result or reply'],
  ['k', 'Previous result or reply'],
  ['Enter', 'Open the result'],
] as const;

export default definePage({
  role: 'visitor',
  render(): ReactNode {
    const { origin } = currentExchange();
    return (
      <Shell title="Help">
        <div className="manual">
          <h1>How to search</h1>
          <p>
            Paste what you have: an error message, a log, your whole question. Symbols count, so{' '}
            <code>tar -xzf</code> and <code>C#</code> mean what they say. Paste a thread’s address to read it
            with its answers first.
          </p>
          <h2>Narrowing a search</h2>
          <Terms terms={OPERATORS.map(([term, meaning]) => [<code key={term}>{term}</code>, meaning])} />
          <h2>Badges</h2>
          <Terms
            terms={[
              [<Badge key="a" badge="accepted" />, 'A person marked this reply as the solution'],
              [<Badge key="l" badge="likely-fix" />, 'The model’s guess at the reply that worked'],
              [
                <span key="p" className="badge">
                  Possible fix
                </span>,
                'It reads little like an answer, but may say what worked',
              ],
            ]}
          />
          <p>
            The model reads each thread and can be wrong. “Why?” under a reply gives its reasons, and “This is
            mislabelled” tells the moderators.
          </p>
          <h2>Keys</h2>
          <Terms terms={KEYS.map(([key, meaning]) => [<kbd key={key}>{key}</kbd>, meaning])} />
          <h2>From elsewhere</h2>
          <p>
            Your browser can add this site as a search engine, and every search has a feed. Programs use the{' '}
            <a href="/api/v1/openapi.json">JSON API</a>. A site that the admin has allowed can show the search
            box with one tag:
          </p>
          <pre tabIndex={0}>{`<script src="${origin}/embed.js" async></script>`}</pre>
          <h2>What is kept about you</h2>
          <p>
            Searching and reading set no cookie. Your first vote, report or choice of a forum sets one with a
            random token, which ties your votes together; you can{' '}
            <a href="/for-you/data">see and erase them</a>. A picture in a post is loaded only when you ask
            for it.
          </p>
        </div>
      </Shell>
    );
  },
});

function Terms({ terms }: { terms: [ReactNode, string][] }): ReactNode {
  return (
    <dl className="terms">
      {terms.map(([term, meaning]) => (
        <div key={meaning}>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
