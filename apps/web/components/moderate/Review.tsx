'use client';

import { useEffect, useState, type ReactNode } from 'react';
import type { ReviewItem } from '#core/api/moderation';
import { counted } from '#core/counted';
import { Empty } from '../parts';
import { isShortcut } from '../Shortcuts';
import { ALL_CHOICES, CHOICES, type Choice } from './choices';
import { ReviewCard } from './ReviewCard';
import { ReviewList } from './ReviewList';
import { keyOf, useReview, type Entry } from './useReview';

const UNDO_KEY = 'u';
const SECONDS_PER_POST = 20;

interface ReviewProps {
  items: ReviewItem[];
  /** Each item in its thread, rendered by the server. */
  threads: ReactNode[];
}

export function Review({ items, threads }: ReviewProps): ReactNode {
  const review = useReview(items);
  const [isList, setList] = useState(false);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const open = review.entries.filter(({ choice }) => !choice);
  const [current, next] = open;
  const targets = isList ? open.filter(({ item }) => selected.has(keyOf(item))) : open.slice(0, 1);

  function choose(choice: Choice): void {
    review.choose(targets, choice);
    setSelected(new Set());
  }

  useEffect(() => {
    const listening = new AbortController();
    const onKey = (event: KeyboardEvent): void => {
      // A held key would run through the batch. A ticked box keeps the focus, but is not typing.
      const isOnCheckbox =
        event.target instanceof HTMLInputElement &&
        event.target.type === 'checkbox' &&
        !event.ctrlKey &&
        !event.metaKey;
      if (event.repeat || !(isShortcut(event) || isOnCheckbox)) return;
      // The buttons show their keys as capitals.
      const key = event.key.toLowerCase();
      const choice = ALL_CHOICES.find((name) => CHOICES[name].key === key);
      if (choice) choose(choice);
      else if (key === UNDO_KEY) review.undo();
    };
    addEventListener('keydown', onKey, listening);
    if (review.unsaved > 1) addEventListener('beforeunload', (event) => event.preventDefault(), listening);
    return () => listening.abort();
  });

  return (
    <div className="review">
      <div className="review-progress">
        <progress max={items.length} value={items.length - open.length} aria-label="Posts reviewed" />
        <p className="hint" role="status">
          {items.length - open.length} of {items.length} done
          {current && `, about ${counted(Math.ceil((open.length * SECONDS_PER_POST) / 60), 'minute')} left`}
          {review.unsaved > 0 && ' · saving'}
        </p>
        <button className="button small" onClick={() => setList(!isList)}>
          {isList ? 'One at a time' : 'Review as a list'}
        </button>
      </div>
      {isList ? (
        <ReviewList entries={review.entries} selected={selected} onSelect={setSelected} />
      ) : current ? (
        <ReviewCard key={keyOf(current.item)} entry={current} next={next?.item}>
          {threads[review.entries.indexOf(current)]}
        </ReviewCard>
      ) : (
        <Finished entries={review.entries} isSaved={review.unsaved === 0} />
      )}
      <div
        className="verdict-bar"
        role="group"
        aria-label={isList ? 'Verdict for the ticked posts' : 'Verdict'}
      >
        {ALL_CHOICES.map((choice) => {
          const { label, key, hint, tone = '' } = CHOICES[choice];
          return (
            <button
              key={choice}
              className={`button ${tone}`}
              title={hint}
              aria-keyshortcuts={key}
              disabled={targets.length === 0}
              onClick={() => choose(choice)}
            >
              {label}
              <kbd aria-hidden="true">{key}</kbd>
            </button>
          );
        })}
        <button
          className="button"
          aria-keyshortcuts={UNDO_KEY}
          disabled={!review.canUndo}
          onClick={() => review.undo()}
        >
          Undo
          <kbd aria-hidden="true">{UNDO_KEY}</kbd>
        </button>
      </div>
    </div>
  );
}

function Finished({ entries, isSaved }: { entries: Entry[]; isSaved: boolean }): ReactNode {
  const tally = ALL_CHOICES.map((choice) => ({
    choice,
    count: entries.filter((entry) => entry.choice === choice).length,
  }));
  return (
    <Empty heading="That was the whole batch">
      <p className="row">
        {tally
          .filter(({ count }) => count > 0)
          .map(({ choice, count }) => (
            <span key={choice} className={`badge ${CHOICES[choice].tone ?? ''}`}>
              {CHOICES[choice].label}: {count}
            </span>
          ))}
      </p>
      <p>Your verdicts already count in search. The model can learn from them too.</p>
      <p className="row">
        <button className="button primary" disabled={!isSaved} onClick={() => location.reload()}>
          Next batch
        </button>
        <a className="button" href="/moderate/learning">
          Teach the model
        </a>
      </p>
    </Empty>
  );
}
