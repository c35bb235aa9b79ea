import type { PostReference } from '#core/api/moderation';
import type { Explanation } from '#core/api/thread';
import { messageOf } from '#core/errors';
import { withQuery } from '../../text/addresses';
import { callApi } from '../callApi';

/** A failure's sentence stands in for the explanation. */
export function fetchExplanation({ threadId, postId }: PostReference): Promise<Explanation> {
  return callApi<Explanation>(withQuery(`/api/v1/threads/${threadId}/explanation`, { postId })).catch(
    (error: unknown) => ({ summary: messageOf(error), reasons: [] }),
  );
}
