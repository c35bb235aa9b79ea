import { AdminShell } from '../../../components/admin/AdminShell';
import { UploadForm } from '../../../components/admin/UploadForm';
import { Choice, Field, Toggle } from '../../../components/Field';
import { Live } from '../../../components/Live';
import { Entry, Panel } from '../../../components/Panel';
import { definePage } from '../../../server/page';

const STATES = {
  reading: { label: 'Importing', tone: 'accent' },
  done: { label: 'Imported', tone: 'good' },
  failed: { label: 'Stopped', tone: 'danger' },
};

const PAIR_FORMATS = [
  ['csv', 'CSV'],
  ['pairs', 'JSON Lines'],
] as const;

const PROBABILITIES = [
  ['', 'All answers'],
  [0.7, '70% sure or more'],
  [0.9, '90% sure or more'],
] as const;

export default definePage({
  role: 'admin',
  render({ services, viewer }) {
    const uploads = services.uploads.list(viewer);
    const forums = [
      ['', 'All forums'] as const,
      ...services.forums.list(viewer).map(({ name }) => [name, name] as const),
    ];
    return (
      <AdminShell
        section="Data"
        about="Bring in a forum that cannot be crawled, and take out what is stored."
      >
        {uploads.some(({ state }) => state === 'reading') && <Live everySeconds={1} />}
        <Panel
          heading="Import"
          about="Threads as JSON, a WARC or WACZ, an mbox, forum-dl’s output, or a zip of saved pages or of a Stack Exchange dump. Importing a file twice changes nothing."
        >
          <UploadForm>
            <Field label="File" name="file" type="file" required />
            <div className="fields">
              <Field
                label="Where it is from"
                name="url"
                type="url"
                placeholder="https://"
                hint="Only for a file that does not say."
              />
              <Field label="Forum name" name="forum" hint="In place of the name in the file." />
            </div>
            <Toggle label="Show it to admins alone" name="private" />
          </UploadForm>
          <ul className="entries">
            {uploads.map(({ id, name, state, progress, sentence }) => (
              <Entry
                key={id}
                title={
                  <>
                    <bdi>{name}</bdi>{' '}
                    <span className={`badge ${STATES[state].tone}`}>{STATES[state].label}</span>
                  </>
                }
                facts={
                  state === 'reading' ? <progress value={progress} aria-label="Read so far" /> : sentence
                }
              />
            ))}
          </ul>
        </Panel>
        <Panel
          heading="Export threads"
          about="Every post with its labels and verdicts, private and hidden ones too, in the format that Import reads."
        >
          <form action="/api/v1/export" className="inline-fields">
            <Choice label="Forum" name="forum" options={forums} />
            <button className="button">Download threads</button>
          </form>
        </Panel>
        <Panel
          heading="Export pairs"
          about="Each answer beside its question, as training data. It holds only what everyone may read."
        >
          <form action="/api/v1/export" className="inline-fields">
            <Choice label="Forum" name="forum" options={forums} />
            <Choice label="Answers" name="minProbability" options={PROBABILITIES} />
            <Choice label="Format" name="format" options={PAIR_FORMATS} />
            <button className="button">Download pairs</button>
          </form>
        </Panel>
      </AdminShell>
    );
  },
});
