import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { ReviewItem } from '#core/api/moderation';
import type { Explanation } from '#core/api/thread';
import { counted } from '#core/counted';
import { threadPath } from '../../text/addresses';
import { formatPercent, threadTitle } from '../../text/format';
import { fetchExplanation } from '../thread/fetchExplanation';
import { Reasons } from '../thread/Reasons';
import { reasonOf } from './choices';
import { keyOf, type Entry } from './useReview';

const explanations = new Map<string, Promise<Explanation>>();

function explain(item: ReviewItem): Promise<Explanation> {
  const explanation = explanations.get(keyOf(item)) ?? fetchExplanation(item);
  explanations.set(keyOf(item), explanation);
  return explanation;
}

interface ReviewCardProps {
  entry: Entry;
  /** Its reasons are fetched ahead, so that it appears whole. */
  next?: ReviewItem;
  children: ReactNode;
}

export function ReviewCard({ entry: { item, problem }, next, children }: ReviewCardProps): ReactNode {
  const [explanation, setExplanation] = useState<Explanation>();
  const card = useRef<HTMLElement>(null);
  const reason = reasonOf(item);

  useEffect(() => {
    void explain(item).then(setExplanation);
    if (next) void explain(next);
  }, [item, next]);
  useEffect(() => {
    if ((card.current?.getBoundingClientRect().top ?? 0) < 0) card.current?.scrollIntoView();
    card.current?.querySelector('.under-review')?.scrollIntoView({ block: 'nearest' });
  }, []);

  return (
    <section className="review-card" ref={card} aria-label="The post under review">
      {problem && (
        <p className="notice danger" role="alert">
          {problem}
        </p>
      )}
      <header>
        <p className="meta">
          <bdi className="forum-name">{item.forum}</bdi>
          <a href={threadPath(item.threadId, item.postId, { order: 'posted' })} target="_blank">
            Open the thread ({counted(item.replyCount, 'reply', 'replies')})
          </a>
        </p>
        <h2 dir="auto">{threadTitle(item.title)}</h2>
      </header>
      <div className="review-thread">{children}</div>
      <div className="review-why">
        <p>
          <span className={`badge ${reason.tone}`}>{reason.label}</span> {reason.sentence}
        </p>
        {item.score !== undefined && (
          <label className="review-score">
            <span>Answer probability</span>
            <strong>{formatPercent(item.score)}</strong>
            <progress value={item.score} />
          </label>
        )}
        {explanation ? <Reasons explanation={explanation} /> : <p className="hint">Asking the model why…</p>}
      </div>
    </section>
  );
}
