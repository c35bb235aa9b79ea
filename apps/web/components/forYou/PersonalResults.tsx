import type { ReactNode } from 'react';
import { QUICK_QUESTIONS, type Feed } from '#core/api/forYou';
import { counted } from '#core/counted';
import { Icon } from '../Icon';
import { Notice } from '../parts';
import { ResultCard } from '../../components/search/ResultCard';
import { StanceSwitch } from './ForumStances';

const STANCE_NOTES = {
  raise: 'Forum raised',
  lower: 'Forum lowered',
  normal: 'Adjust forum',
  block: '',
};

export function PersonalResults({ results, picks }: Feed): ReactNode {
  return (
    <div className="results">
      {results.map((result, index) => (
        <div key={result.threadId}>
          {result.source !== results[index - 1]?.source && (
            <p className="source" dir="auto">
              {result.source}
            </p>
          )}
          <ResultCard result={result}>
            <footer className="why-shown">
              {picks > 0 && (
                <p className={result.isPersonal ? 'reason personal' : 'reason'}>
                  {result.isPersonal && <Icon name="thumb" />}
                  {result.reason}
                </p>
              )}
              <details>
                <summary>{STANCE_NOTES[result.stance]}</summary>
                <StanceSwitch name={result.forum} stance={result.stance} />
              </details>
            </footer>
          </ResultCard>
        </div>
      ))}
    </div>
  );
}

/** What the page goes by, or that it has too little. */
export function Basis({ picks, forums }: Feed): ReactNode {
  const blocked = forums.filter(({ stance }) => stance === 'block').length;
  const leftOut = blocked > 0 && ` Results from ${counted(blocked, 'blocked forum')} are left out.`;
  if (picks > 0) {
    return (
      <p className="hint basis">
        Answers are chosen from {counted(picks, 'vote')} of yours.{leftOut}{' '}
        <a href="/for-you/data">See or erase your data</a>
      </p>
    );
  }
  return (
    <Notice>
      <div className="too-little">
        <p>
          <strong>Too little to go on yet,</strong> so each thread shows its usual answer. Press “This helped”
          in a thread with several answers, or say what you like.{leftOut}
        </p>
        <a className="button primary" href="/for-you/start">
          Answer {QUICK_QUESTIONS} quick questions
        </a>
      </div>
    </Notice>
  );
}
