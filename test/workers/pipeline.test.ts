import { describe, expect, it } from 'vitest';
import { OPERATOR } from '#core/viewer';
import { readModel } from '#ml/modelFile';
import { finishBacklog } from '#services/backlog';
import { ensureForum } from '#store/forums';
import { tryLease } from '#store/lease';
import { closeTicket, dueForLabelling } from '#store/queues';
import { saveThread } from '#store/saveThread';
import { openStore } from '#store/store';
import { parseLines, scratchFolder, startUnbury, unbury } from '../support/processes';
import { scratchInstallation, scratchStore, threadOf } from '../support/threads';

const threads = (count: number, name = 'Thread') =>
  Array.from({ length: count }, (_, index) =>
    threadOf(`${name} ${index}`, [
      'ann: Why does my printer jam?',
      'bob: Clean the rollers with a damp cloth.',
      'cat: Same here, bump.',
    ]),
  );
const asLines = (list: object[]) => list.map((thread) => JSON.stringify(thread)).join('\n');
const exported = async (data: string) => parseLines((await unbury(['export', '--data', data])).stdout);

describe('the pipeline', () => {
  it('labels what is stored, with the model’s version on each prediction', async () => {
    const installation = await scratchInstallation();
    await installation.services.transfer.importThreads(OPERATOR, threads(250));
    await finishBacklog(installation, () => undefined);
    expect(installation.store.all('SELECT model, count(*) AS replies FROM predictions GROUP BY 1')).toEqual([
      { model: (await readModel()).version, replies: 500 },
    ]);
  });

  it('relabels everything when the model is another', async () => {
    const data = scratchFolder();
    await unbury(['import', '-', '--data', data], { input: asLines(threads(3)) });
    await unbury(['import', '-', '--data', data], { input: '', env: { UNBURY_MODEL: 'lstm' } });
    const store = await openStore(data);
    expect(store.column('SELECT DISTINCT model FROM predictions')).toEqual([
      (await readModel('lstm')).version,
    ]);
    store.close();
  });

  it('drops a result that arrives after its thread has changed', async () => {
    const store = await scratchStore();
    const [thread] = threads(1);
    const forumId = ensureForum(store, 'forum.example');
    saveThread(store, thread!, { forumId });
    const [ticket] = dueForLabelling(store, 1, Date.now());
    saveThread(store, { ...thread!, title: 'Changed' }, { forumId });
    expect(closeTicket(store, 'label_queue', ticket!)).toBe(false);
    expect(dueForLabelling(store, 1, Date.now())).toHaveLength(1);
  });

  it('lets two commands share a data folder', async () => {
    const data = scratchFolder();
    const runs = await Promise.all(
      ['One', 'Two'].map((name) =>
        unbury(['import', '-', '--data', data], { input: asLines(threads(200, name)) }),
      ),
    );
    expect(runs.map(({ code }) => code)).toEqual([0, 0]);
    expect((await exported(data)).filter(({ posts }) => posts[1].prediction)).toHaveLength(400);
  });

  it('waits for the lease, and takes over when its holder is gone', async () => {
    const data = scratchFolder();
    const lease = tryLease(data);
    const command = startUnbury(['import', '-', '--data', data], { input: asLines(threads(2)) });
    await command.printed(/Labelling/);
    expect((await exported(data)).map(({ posts }) => posts[1].prediction)).toEqual([undefined, undefined]);
    lease?.release();
    expect((await command.finished).code).toBe(0);
    expect((await exported(data)).filter(({ posts }) => posts[1].prediction)).toHaveLength(2);
  });

  it('stops at Ctrl-C, and goes on from there', async () => {
    const data = scratchFolder();
    const input = asLines(threads(2000));
    const command = startUnbury(['import', '-', '--data', data], { input });
    await command.printed(/Labelling/);
    expect(await command.stop('SIGINT')).toMatchObject({
      code: 130,
      stderr: expect.stringContaining('nothing is lost'),
    });
    expect((await unbury(['import', '-', '--data', data], { input })).stdout).toContain('2000 unchanged');
    expect((await exported(data)).filter(({ posts }) => posts[1].prediction)).toHaveLength(2000);
  });
});
