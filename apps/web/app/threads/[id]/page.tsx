import { z } from 'zod';
import { Shell } from '../../../components/Shell';
import { EXTRAS, layOutThread, ORDERS } from '../../../components/thread/layout';
import { Replies } from '../../../components/thread/Replies';
import { Question } from '../../../components/thread/Question';
import { ThreadAside } from '../../../components/thread/ThreadAside';
import { definePage } from '../../../server/page';
import { threadTitle } from '../../../text/format';

export default definePage({
  role: 'visitor',
  input: z.object({
    id: z.string(),
    order: z.enum(ORDERS).default('best'),
    page: z.int().min(1).optional(),
    /** A post to show: it picks the page, and opens the fold. */
    post: z.string().optional(),
    show: z.enum(EXTRAS).optional(),
  }),
  async render({ services, viewer, input }) {
    const thread = await services.threads.read(viewer, input.id);
    const layout = layOutThread(thread, input);
    const explained = input.show === 'why' ? input.post : undefined;
    const reading = {
      thread,
      layout,
      isReported: input.show === 'reported',
      helpedIds: new Set(services.votes.votesIn(viewer, input.id)),
      explanation: explained ? await services.threads.explain(viewer, input.id, explained) : undefined,
    };
    return (
      <Shell title={threadTitle(thread.title)}>
        <div className="with-aside">
          <div>
            <Question thread={thread} />
            <Replies reading={reading} />
          </div>
          <ThreadAside thread={thread} layout={layout} />
        </div>
      </Shell>
    );
  },
});
