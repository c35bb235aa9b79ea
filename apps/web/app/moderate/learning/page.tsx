import type { ReactNode } from 'react';
import type { AdaptationView } from '#core/api/learning';
import { counted } from '#core/counted';
import { Action } from '../../../components/Action';
import { ApiForm } from '../../../components/ApiForm';
import { Choice } from '../../../components/Field';
import { Live } from '../../../components/Live';
import { ModerateShell } from '../../../components/moderate/ModerateShell';
import { Entry, Panel } from '../../../components/Panel';
import { Day, Notice } from '../../../components/parts';
import { definePage } from '../../../server/page';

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
    const options = [
      ['', `All forums (${counted(total, 'verdict')})`] as const,
      ...forums.map(({ name, verdicts }) => [name, `${name} (${counted(verdicts, 'verdict')})`] as const),
    ];
    return (
      <ModerateShell
        section="Learning"
        about="Your verdicts can teach the model what counts as an answer here."
      >
        {labelling > 0 && (
          <>
            <Live everySeconds={2} />
            <Notice>
              {counted(labelling, 'thread')} still to be labelled. Search keeps answering meanwhile.
            </Notice>
          </>
        )}
        <Panel
          heading="Teach the model"
          about="It learns from answer, non-answer and solution verdicts, and goes live only if it is better."
        >
          <ApiForm action="/api/v1/learning" className="inline-fields" done="Finished; the result is below.">
            <Choice label="Forum" name="forum" options={options} />
            <button className="button primary">Learn from verdicts</button>
          </ApiForm>
        </Panel>
        <Panel
          heading="Results"
          about="Old and new, on verdicts that were kept out of the training. A lower log loss is better."
        >
          {adaptations.length === 0 ? (
            <p className="hint">
              Nothing has been learned yet. Verdicts come from the <a href="/moderate">review queue</a>.
            </p>
          ) : (
            <ol className="entries">
              {adaptations.map((adaptation) => (
                <Adaptation key={adaptation.id} {...adaptation} />
              ))}
            </ol>
          )}
        </Panel>
      </ModerateShell>
    );
  },
});

function Adaptation({ id, forum, createdAt, state, verdicts, before, after }: AdaptationView): ReactNode {
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
  return (
    <Entry
      title={
        <>
          <bdi>{forum ?? 'All forums'}</bdi>{' '}
          <span className={`badge ${STATES[state].tone ?? ''}`}>{STATES[state].label}</span>
          <small>
            {counted(verdicts, 'verdict')}, <Day time={createdAt} />
          </small>
        </>
      }
      facts={
        <>
          <span>
            Agrees with moderators: old {percent(before.accuracy)}, <b>new {percent(after.accuracy)}</b>
          </span>
          <span>
            Log loss: old {before.logLoss.toFixed(3)}, <b>new {after.logLoss.toFixed(3)}</b>
          </span>
        </>
      }
    >
      {state === 'live' && <Action action={`/api/v1/learning/${id}/rollback`}>Roll back</Action>}
    </Entry>
  );
}
