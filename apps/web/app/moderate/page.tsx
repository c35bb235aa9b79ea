import type { ReactNode } from 'react';
import { reviewRequestSchema, type ReviewRequest } from '#core/api/moderation';
import { KINDS } from '#core/thread';
import { Choice, Field } from '../../components/Field';
import { InThread } from '../../components/moderate/InThread';
import { ModerateShell } from '../../components/moderate/ModerateShell';
import { Review } from '../../components/moderate/Review';
import { Empty, Notice } from '../../components/parts';
import { definePage } from '../../server/page';

const PERCENT = { type: 'number', min: 0, max: 100 };

export default definePage({
  role: 'moderator',
  input: reviewRequestSchema,
  render({ services, viewer, input }) {
    const { items, forums } = services.moderation.review(viewer, input);
    const isFiltered = Boolean(input.forum ?? input.kind) || input.minScore > 0 || input.maxScore < 100;
    return (
      <ModerateShell section="Review" isCompact>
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
      <form action="/moderate" className="inline-fields">
        <Choice
          label="Forum"
          name="forum"
          options={[['', 'All forums'], ...forums.map((name) => [name, name] as const)]}
          defaultValue={request.forum}
        />
        <Choice
          label="The model’s kind"
          name="kind"
          options={[['', 'All kinds'], ...KINDS.map((kind) => [kind, kind] as const)]}
          defaultValue={request.kind}
        />
        <Field label="Score from, %" name="minScore" {...PERCENT} defaultValue={request.minScore} />
        <Field label="Score up to, %" name="maxScore" {...PERCENT} defaultValue={request.maxScore} />
        <button className="button">Apply</button>
        {isFiltered && <a href="/moderate">Clear</a>}
      </form>
    </details>
  );
}
