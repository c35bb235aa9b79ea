import type { ReactNode } from 'react';
import { SAMPLE_SECONDS, SPANS, spanSchema, type Health, type History, type Sample } from '#core/api/health';
import { describeHealth } from '#core/healthWords';
import { Action } from '../../../components/Action';
import { AdminShell } from '../../../components/admin/AdminShell';
import { Chart, type Point } from '../../../components/admin/Chart';
import { Problems } from '../../../components/admin/Problems';
import { Live } from '../../../components/Live';
import { Tabs } from '../../../components/parts';
import { definePage } from '../../../server/page';
import { formatNumber } from '../../../text/format';

const SPAN_LABELS = { hour: 'Hour', day: 'Day', month: 'Month' };
/** A young installation's few samples fill the chart, but not to the point where one step does. */
const LEAST_STEPS = 8;

export default definePage({
  role: 'admin',
  input: spanSchema,
  async render({ services, viewer, input: { span } }) {
    const health = await services.health.read(viewer);
    const words = describeHealth(health);
    const { toFetch, toLabel, toIndex } = health.queue;
    const about = (
      <>
        <span className={health.state === 'ok' ? 'badge good' : 'badge danger'}>{words.state}</span>
        <span>{words.disk}</span>
      </>
    );
    const tabs = SPANS.map((one) => ({
      label: SPAN_LABELS[one],
      href: `/admin/health?span=${one}`,
      isCurrent: one === span,
    }));
    return (
      <AdminShell section="Health" about={about}>
        <Live everySeconds={toFetch + toLabel + toIndex > 0 ? 2 : 5} />
        <Problems problems={health.problems} />
        <div className="tiles">
          <Tile heading="Queue" figure={toFetch + toLabel + toIndex} unit="waiting" detail={words.queue} />
          <Tile heading="Workers" figure={health.workers.count} unit="running" detail={words.workers} />
          <Tile heading="Index" figure={health.index.documents} unit="threads" detail={words.index}>
            <Action action="/api/v1/reindex" done="Started. Search keeps answering.">
              Reindex
            </Action>
          </Tile>
          <ModelTile health={health} detail={words.model} />
        </div>
        <div className="row spread charts-head">
          <h2>Over time</h2>
          <Tabs label="Span of time" tabs={tabs} isSwitch />
        </div>
        <Charts history={services.health.history(viewer, span)} />
      </AdminShell>
    );
  },
});

interface TileProps {
  heading: string;
  figure: number;
  unit: string;
  detail: string;
  children?: ReactNode;
}

function Tile({ heading, figure, unit, detail, children }: TileProps): ReactNode {
  return (
    <section className="card tile" aria-label={heading}>
      <h2 className="eyebrow">{heading}</h2>
      <p>
        <b>{formatNumber(figure)}</b> {unit}
      </p>
      <p className="hint">{detail}</p>
      {children && <div className="row">{children}</div>}
    </section>
  );
}

function ModelTile({ health, detail }: { health: Health; detail: string }): ReactNode {
  return (
    <Tile heading="Model" figure={health.queue.toLabel} unit="to label" detail={detail}>
      <Action action="/api/v1/relabel" done="Started. Verdicts stay as they are.">
        Relabel
      </Action>
      <a href="/moderate/learning">Learning</a>
    </Tile>
  );
}

function Charts({ history: { samples, stepSeconds } }: { history: History }): ReactNode {
  const stepMs = stepSeconds * 1000;
  const to = Date.now();
  const range = { from: Math.min(samples[0]?.at ?? to, to - LEAST_STEPS * stepMs), to };
  // A sample holds for its whole step, and the line breaks where nothing was running.
  const line = (label: string, valueOf: (sample: Sample) => number): { label: string; points: Point[] } => ({
    label,
    points: samples.flatMap((sample, index) => {
      const [at, value] = [sample.at, valueOf(sample)];
      const goesOn = (samples[index + 1]?.at ?? Infinity) - at <= 2 * stepMs;
      return goesOn ? [{ at, value }] : [{ at, value }, { at: at + stepMs, value }, { at: at + stepMs }];
    }),
  });
  // The last step is still filling. Each sample in it counts the work of the interval before.
  const secondsIn = ({ at }: Sample): number =>
    Math.min(stepSeconds, SAMPLE_SECONDS * Math.ceil((to - at + 1) / 1000 / SAMPLE_SECONDS));
  const perMinute = (work: keyof Health['done']) => (sample: Sample) =>
    (sample[work] * 60) / secondsIn(sample);
  const charts = {
    Waiting: [
      line('To fetch', ({ toFetch }) => toFetch),
      line('To label', ({ toLabel }) => toLabel),
      line('To index', ({ toIndex }) => toIndex),
    ],
    'Done a minute': [
      line('Fetched', perMinute('fetched')),
      line('Labelled', perMinute('labelled')),
      line('Indexed', perMinute('indexed')),
    ],
    'In the index': [line('Threads', ({ threads }) => threads), line('Answers', ({ answers }) => answers)],
    Workers: [line('Running', ({ workers }) => workers), line('Problems', ({ problems }) => problems)],
  };
  return (
    <div className="charts">
      {Object.entries(charts).map(([heading, series]) => (
        <Chart key={heading} heading={heading} series={series} {...range} />
      ))}
    </div>
  );
}
