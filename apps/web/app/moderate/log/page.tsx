import { pageRequestSchema } from '#core/api/moderation';
import { ApiForm } from '../../../components/ApiForm';
import { ModerateShell } from '../../../components/moderate/ModerateShell';
import { Empty } from '../../../components/parts';
import { definePage } from '../../../server/page';
import { threadPath, withQuery } from '../../../text/addresses';
import { formatDay } from '../../../text/format';

export default definePage({
  role: 'moderator',
  input: pageRequestSchema,
  render({ services, viewer, input }) {
    const { actions, next } = services.moderation.auditLog(viewer, input.before);
    return (
      <ModerateShell section="Audit log">
        {actions.length === 0 && (
          <Empty heading="Nothing has been done yet">
            <p>Every verdict, skip and hiding is listed here, with who did it.</p>
          </Empty>
        )}
        <ol className="ledger">
          {actions.map(({ id, at, actor, summary, about, canUndo, isUndone }) => (
            <li key={id}>
              <div>
                <p>
                  <bdi className="actor">{actor}</bdi> {summary}{' '}
                  {isUndone && <span className="badge">Undone</span>}
                </p>
                <p className="meta">
                  <time dateTime={at}>
                    {formatDay(at)}, {at.slice(11, 16)} UTC
                  </time>
                  {about && (
                    <a href={threadPath(about.threadId, about.postId)} dir="auto">
                      {about.author && `${about.author} in `}
                      {about.title || 'Untitled thread'}
                    </a>
                  )}
                </p>
              </div>
              {canUndo && (
                <ApiForm action="/api/v1/audit/undo" fields={{ actionIds: id }}>
                  <button className="button small">Undo</button>
                </ApiForm>
              )}
            </li>
          ))}
        </ol>
        {next && (
          <nav className="pager" aria-label="Pages">
            <a href={withQuery('/moderate/log', { before: next })} rel="next">
              Older
            </a>
          </nav>
        )}
      </ModerateShell>
    );
  },
});
