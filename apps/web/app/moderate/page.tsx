import type { ReactNode } from 'react';
import { reviewRequestSchema, type ReviewRequest } from '#core/api/moderation';
import { KINDS } from '#core/thread';
import { InThread } from '../../components/moderate/InThread';
import { ModerateShell } from '../../components/moderate/ModerateShell';
import { Review } from '../../components/moderate/Review';
import { Empty, Notice } from '../../components/parts';
import { definePage } from '../../server/page';

export default definePage({
  role: 'moderator',
  input: reviewRequestSchema,
  render({ services, viewer, input }) {
    const { items, forums } = services.moderation.review(viewer, input);
    const isFiltered = Boolean(input.forum ?? input.kind) || input.minScore > 0 || input.maxScore < 100;
    return (
      <ModerateShell section="Review">
        <Filters request={input} forums={forums} isFiltered={isFiltered} />
        <noscript>
          <Notice tone="warning">
            The queue needs JavaScript. Verdicts on a thread’s own page work without it.
          </Notice>
        </noscript>
        {items.length > 0 ? (
          <Review
            items={items}
            threads={items.map((item, index) => (
              <InThread key={index} item={item} />
            ))}
          />
        ) : (
          <Empty heading="Nothing to review">
            <p>
              {isFiltered
                ? 'No waiting post fits these filters.'
                : 'Posts arrive here as forums are crawled and readers report them.'}
            </p>
          </Empty>
        )}
      </ModerateShell>
    );
  },
});

function Filters({
  request,
  forums,
  isFiltered,
}: {
  request: ReviewRequest;
  forums: string[];
  isFiltered: boolean;
}): ReactNode {
  return (
    <details className="review-filters" open={isFiltered}>
      <summary>Filter the queue</summary>
      <form action="/moderate" className="row">
        <label className="field">
          Forum
          <select name="forum" defaultValue={request.forum}>
            <option value="">All forums</option>
            {forums.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label className="field">
          The model’s kind
          <select name="kind" defaultValue={request.kind}>
            <option value="">All kinds</option>
            {KINDS.map((kind) => (
              <option key={kind}>{kind}</option>
            ))}
          </select>
        </label>
        <label className="field">
          Score from, %
          <input name="minScore" type="number" min={0} max={100} defaultValue={request.minScore} />
        </label>
        <label className="field">
          Score up to, %
          <input name="maxScore" type="number" min={0} max={100} defaultValue={request.maxScore} />
        </label>
        <button className="button">Apply</button>
        {isFiltered && <a href="/moderate">Clear</a>}
      </form>
    </details>
  );
}
