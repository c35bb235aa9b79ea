import type { ReactNode } from 'react';
import type { AdaptationView } from '#core/api/learning';
import { ApiForm } from '../../../components/ApiForm';
import { ModerateShell } from '../../../components/moderate/ModerateShell';
import { Day, Notice } from '../../../components/parts';
import { definePage } from '../../../server/page';
import { countOf } from '../../../text/format';

const STATES: Record<AdaptationView['state'], { label: string; tone?: string }> = {
  live: { label: 'Live', tone: 'good' },
  'not-better': { label: 'No better, so not used', tone: 'gold' },
  'rolled-back': { label: 'Rolled back' },
  replaced: { label: 'Replaced by a newer one' },
  outgrown: { label: 'Made for an earlier model' },
};

export default definePage({
  role: 'moderator',
  async render({ services, viewer }) {
    const { forums, adaptations, labelling } = await services.learning.status(viewer);
    const total = forums.reduce((sum, { verdicts }) => sum + verdicts, 0);
    return (
      <ModerateShell section="Learning">
        {labelling > 0 && (
          <Notice>
            {countOf(labelling, 'thread')} still to be labelled. Search keeps answering meanwhile.
          </Notice>
        )}
        <div className="stack learning">
          <section className="card stack">
            <h2>Learn from verdicts</h2>
            <p>
              The model adapts to your answer, non-answer and solution verdicts. Old and new are then compared
              on verdicts that were kept out of the training, and the new one goes live only if it is better.
            </p>
            <ApiForm action="/api/v1/learning" className="row" done="Finished; the result is below.">
              <label className="field">
                For
                <select name="forum">
                  <option value="">All forums ({countOf(total, 'verdict')})</option>
                  {forums.map(({ name, verdicts }) => (
                    <option key={name} value={name}>
                      {name} ({countOf(verdicts, 'verdict')})
                    </option>
                  ))}
                </select>
              </label>
              <button className="button primary">Learn from verdicts</button>
            </ApiForm>
          </section>
          <ol className="ledger">
            {adaptations.map((adaptation) => (
              <Adaptation key={adaptation.id} {...adaptation} />
            ))}
          </ol>
        </div>
      </ModerateShell>
    );
  },
});

function Adaptation({ id, forum, createdAt, state, verdicts, before, after }: AdaptationView): ReactNode {
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
  return (
    <li>
      <div>
        <p>
          <bdi className="actor">{forum ?? 'All forums'}</bdi>{' '}
          <span className={`badge ${STATES[state].tone ?? ''}`}>{STATES[state].label}</span>
        </p>
        <p>
          Agrees with moderators: old {percent(before.accuracy)}, new{' '}
          <strong>{percent(after.accuracy)}</strong>
        </p>
        <p className="meta">
          <Day time={createdAt} />
          <span>{countOf(verdicts, 'verdict')}</span>
          <span>
            Log loss, lower is better: old {before.logLoss.toFixed(3)}, new {after.logLoss.toFixed(3)}
          </span>
        </p>
      </div>
      {state === 'live' && (
        <ApiForm action={`/api/v1/learning/${id}/rollback`}>
          <button className="button small">Roll back</button>
        </ApiForm>
      )}
    </li>
  );
}
