import type { ReactNode } from 'react';
import { Action } from '../../../components/Action';
import { ModerateShell } from '../../../components/moderate/ModerateShell';
import { Entry, Panel } from '../../../components/Panel';
import { definePage } from '../../../server/page';
import { threadPath } from '../../../text/addresses';
import { threadTitle } from '../../../text/format';

export default definePage({
  role: 'moderator',
  render({ services, viewer }) {
    const { threads, authors } = services.moderation.hidden(viewer);
    return (
      <ModerateShell section="Hidden" about="What readers cannot see or find. Nothing here is deleted.">
        <Panel heading="Threads" about="To hide one, open “Moderate” under its question.">
          <HiddenList
            kind="threads"
            rows={threads.map((thread) => ({ ...thread, name: threadTitle(thread.title) }))}
          />
        </Panel>
        <Panel
          heading="Authors"
          about="To hide all that someone writes on a forum, open “Moderate” under one of their posts."
        >
          <HiddenList kind="authors" rows={authors.map((author) => ({ ...author, name: author.author }))} />
        </Panel>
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
  if (rows.length === 0) return <p className="hint">No {kind} are hidden.</p>;
  return (
    <ul className="entries">
      {rows.map(({ name, forum, threadId, postId }) => (
        <Entry
          key={`${threadId}/${postId}`}
          title={
            <a href={threadPath(threadId, postId)} dir="auto">
              {name}
            </a>
          }
          facts={forum}
        >
          <Action
            action={`/api/v1/hidden/${kind}`}
            fields={{ threadId, postId: postId ?? '', isHidden: false }}
            subject={name}
          >
            Show again
          </Action>
        </Entry>
      ))}
    </ul>
  );
}
