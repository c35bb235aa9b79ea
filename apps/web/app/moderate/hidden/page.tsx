import type { ReactNode } from 'react';
import { ApiForm } from '../../../components/ApiForm';
import { ModerateShell } from '../../../components/moderate/ModerateShell';
import { Empty } from '../../../components/parts';
import { definePage } from '../../../server/page';
import { threadPath } from '../../../text/addresses';

export default definePage({
  role: 'moderator',
  render({ services, viewer }) {
    const { threads, authors } = services.moderation.hidden(viewer);
    return (
      <ModerateShell section="Hidden">
        {threads.length + authors.length === 0 && (
          <Empty heading="Nothing is hidden">
            <p>To hide a thread or an author from readers, open “Moderate” under one of their posts.</p>
          </Empty>
        )}
        <HiddenList
          kind="threads"
          rows={threads.map((thread) => ({ ...thread, name: thread.title || 'Untitled thread' }))}
        />
        <HiddenList kind="authors" rows={authors.map((author) => ({ ...author, name: author.author }))} />
      </ModerateShell>
    );
  },
});

interface HiddenRow {
  name: string;
  forum: string;
  threadId: string;
  postId?: string;
}

function HiddenList({ kind, rows }: { kind: 'threads' | 'authors'; rows: HiddenRow[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <section>
      <h2 className="eyebrow">Hidden {kind}</h2>
      <ul className="ledger">
        {rows.map(({ name, forum, threadId, postId }) => (
          <li key={`${threadId}/${postId}`}>
            <div>
              <a href={threadPath(threadId, postId)} dir="auto">
                {name}
              </a>
              <p className="meta">{forum}</p>
            </div>
            <ApiForm
              action={`/api/v1/hidden/${kind}`}
              fields={{ threadId, postId: postId ?? '', isHidden: false }}
            >
              <button className="button small">Show again</button>
            </ApiForm>
          </li>
        ))}
      </ul>
    </section>
  );
}
