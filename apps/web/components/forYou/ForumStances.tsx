import type { ReactNode } from 'react';
import { STANCES, type ForumStance, type Stance } from '#core/api/forYou';
import { ApiForm } from '../ApiForm';
import { ShortList } from '../parts';

const FORUMS_LISTED = 6;
const LABELS: Record<Stance, string> = { raise: 'Raise', normal: 'Normal', lower: 'Lower', block: 'Block' };

export function StanceSwitch({ name, stance }: ForumStance): ReactNode {
  return (
    <ApiForm action="/api/v1/for-you/forums" method="PUT" fields={{ name }}>
      <div className="stances" role="group" aria-label={name}>
        {STANCES.map((value) => (
          <button key={value} name="stance" value={value} aria-pressed={value === stance}>
            {LABELS[value]}
          </button>
        ))}
      </div>
    </ApiForm>
  );
}

export function ForumStances({ forums }: { forums: ForumStance[] }): ReactNode {
  const list = (some: ForumStance[]): ReactNode => (
    <ul className="forum-stances">
      {some.map((forum) => (
        <li key={forum.name}>
          <bdi>{forum.name}</bdi>
          <StanceSwitch {...forum} />
        </li>
      ))}
    </ul>
  );
  return <ShortList items={forums} shown={FORUMS_LISTED} list={list} />;
}
