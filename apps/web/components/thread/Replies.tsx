import type { ReactNode } from 'react';
import type { PostView } from '#core/api/thread';
import { counted } from '#core/counted';
import { threadPath } from '../../text/addresses';
import { countKinds } from '../../text/kinds';
import { Notice, Pager, Tabs } from '../parts';
import type { Order, Reading } from './layout';
import { Reply } from './Reply';

export function Replies({ reading }: { reading: Reading }): ReactNode {
  const { thread, layout } = reading;
  const { order, pinned, listed, folded } = layout;
  if (thread.replies.length === 0) return <Notice>Nobody has replied to this thread.</Notice>;

  const answerCount = thread.replies.filter(({ isAnswer }) => isAnswer).length;
  const pathOf = (order: Order, page = 1): string =>
    `${threadPath(thread.threadId, undefined, { order: order !== 'best' && order, page: page > 1 && page })}#replies`;
  const show = (post: PostView): ReactNode => <Reply key={post.id} post={post} reading={reading} />;
  const [fix, confirmation] = pinned;
  return (
    <section id="replies" aria-labelledby="replies-heading">
      <div className="replies-head">
        <h2 id="replies-heading">
          {answerCount === 0 ? 'No answer' : counted(answerCount, 'answer')}{' '}
          <span>in {counted(thread.replies.length, 'reply', 'replies')}</span>
        </h2>
        <Tabs
          label="Order of the replies"
          isSwitch
          tabs={[
            { label: 'Best first', href: pathOf('best'), isCurrent: order === 'best' },
            { label: 'Posting order', href: pathOf('posted'), isCurrent: order === 'posted' },
          ]}
        />
      </div>
      {fix && (
        <div className={`pinned ${fix.badge ?? ''}`}>
          {show(fix)}
          {confirmation && (
            <div className="confirmation">
              <h3 className="eyebrow">{headingOf(fix, confirmation)}</h3>
              {show(confirmation)}
            </div>
          )}
        </div>
      )}
      {listed.length > 0 && <div className="replies">{listed.map(show)}</div>}
      {folded.length > 0 && (
        <details className="fold" open={layout.isFoldOpen}>
          <summary data-stop>
            <strong>{counted(folded.length, 'other reply', 'other replies')}</strong>{' '}
            <span>{countKinds(folded)}</span>
          </summary>
          <div className="replies">{folded.map(show)}</div>
        </details>
      )}
      <Pager page={layout.page} pageCount={layout.pageCount} hrefOf={(page) => pathOf(order, page)} />
    </section>
  );
}

/** Under a fix that is only possible, a word of thanks proves little. */
function headingOf(fix: PostView, { isAsker }: PostView): string {
  if (fix.badge) return isAsker ? 'The asker confirms it' : 'Confirmed by a reply';
  return isAsker ? 'The asker responds' : 'A response';
}
