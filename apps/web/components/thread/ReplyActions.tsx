'use client';

import { useState, type MouseEvent, type ReactNode } from 'react';
import type { Explanation } from '#core/api/thread';
import { ApiForm } from '../ApiForm';
import { Icon } from '../Icon';
import { fetchExplanation } from './fetchExplanation';
import { Reasons } from './Reasons';

interface ReplyActionsProps {
  threadId: string;
  postId: string;
  /** Unset for a reply that cannot be voted on. */
  helped?: boolean;
  /** Where a browser without JavaScript lands after a vote, after a report, and for the explanation. */
  paths: Record<'voted' | 'reported' | 'why', string>;
  isReported: boolean;
  explanation?: Explanation;
  children?: ReactNode;
}

export function ReplyActions(props: ReplyActionsProps): ReactNode {
  const { threadId, postId, paths } = props;
  const [helped, setHelped] = useState(props.helped ?? false);
  const [isReported, setReported] = useState(props.isReported);
  const [explanation, setExplanation] = useState(props.explanation);

  function toggleExplanation(event: MouseEvent): void {
    event.preventDefault();
    if (explanation) return setExplanation(undefined);
    void fetchExplanation({ threadId, postId }).then(setExplanation);
  }

  return (
    <>
      <footer className="post-actions">
        {props.helped !== undefined && (
          <ApiForm
            action="/api/v1/votes"
            fields={{ threadId, postId, helped: !helped }}
            next={paths.voted}
            onDone={() => setHelped(!helped)}
          >
            <button className="helped" aria-pressed={helped}>
              <Icon name="thumb" />
              This helped
            </button>
          </ApiForm>
        )}
        <a href={paths.why} aria-expanded={explanation !== undefined} onClick={toggleExplanation}>
          Why?
        </a>
        {isReported ? (
          <span role="status">Reported to the moderators</span>
        ) : (
          <ApiForm
            action="/api/v1/reports"
            fields={{ threadId, postId }}
            next={paths.reported}
            onDone={() => setReported(true)}
          >
            <button>This is mislabelled</button>
          </ApiForm>
        )}
        {props.children}
      </footer>
      {explanation && <Reasons explanation={explanation} />}
    </>
  );
}
