import type { ReactNode } from 'react';
import { threadPath } from '../../text/addresses';
import { authorName, formatPercent, shorten, threadTitle } from '../../text/format';
import { CHOICES, reasonOf } from './choices';
import { keyOf, postOf, type Entry } from './useReview';

const EXCERPT_CHARACTERS = 320;
const TITLE_CHARACTERS = 90;

interface ReviewListProps {
  entries: Entry[];
  selected: ReadonlySet<string>;
  onSelect: (keys: ReadonlySet<string>) => void;
}

/** The whole batch with a box to tick for each post, for giving many one verdict. */
export function ReviewList({ entries, selected, onSelect }: ReviewListProps): ReactNode {
  const openKeys = entries.filter(({ choice }) => !choice).map(({ item }) => keyOf(item));
  const toggle = (key: string): void =>
    onSelect(new Set(openKeys.filter((other) => selected.has(other) !== (other === key))));
  const isAllTicked = openKeys.length > 0 && selected.size === openKeys.length;
  return (
    <div className="review-list">
      <label className="check">
        <input
          type="checkbox"
          checked={isAllTicked}
          onChange={() => onSelect(new Set(isAllTicked ? [] : openKeys))}
        />
        Tick all {selected.size > 0 && <span className="hint">{selected.size} ticked</span>}
      </label>
      <ul>
        {entries.map(({ item, choice, problem }) => {
          const { author = '', text = '' } = postOf(item) ?? {};
          const { label, tone } = choice ? CHOICES[choice] : reasonOf(item);
          return (
            <li key={keyOf(item)} className={choice && 'decided'} data-stop>
              <p className="meta">
                <span className={`badge ${tone ?? ''}`}>{choice ? `Done: ${label}` : label}</span>
                {item.score !== undefined && (
                  <span title="Answer probability">{formatPercent(item.score)}</span>
                )}
                <bdi>{authorName(author)}</bdi>
                <a href={threadPath(item.threadId, item.postId)} target="_blank" dir="auto">
                  {shorten(threadTitle(item.title), TITLE_CHARACTERS)}
                </a>
              </p>
              <label className="check">
                <input
                  type="checkbox"
                  disabled={Boolean(choice)}
                  checked={selected.has(keyOf(item))}
                  onChange={() => toggle(keyOf(item))}
                  data-stop-focus
                />
                <span dir="auto">{shorten(text, EXCERPT_CHARACTERS) || 'No words of its own'}</span>
              </label>
              {problem && (
                <p className="form-failure" role="alert">
                  {problem}
                </p>
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
