import { expect, it, onTestFinished } from 'vitest';
import { describeNeeding } from '../support/needs';
import { parseLines, scratchFolder, startReplay, unbury } from '../support/processes';
import { scoreSite } from '../support/scoreSite';
import { describeBothTopologies } from '../support/topologies';

describeNeeding(['shared'], 'a forum’s address in, its answers out', () => {
  describeBothTopologies(({ env, workers }) => {
    it('crawls every thread of the recorded phpBB site whole, labels it and finds it', async () => {
      const site = await startReplay('phpbb');
      onTestFinished(async () => void (await site.stop()));
      const data = scratchFolder();
      const run = (...args: string[]) => unbury([...args, '--data', data], { env });

      const crawl = await run('crawl', site.origin, '--delay', '0');
      expect(crawl.code, crawl.stderr).toBe(0);
      expect(crawl.stderr).toMatch(/Crawling .*100%/);
      const exported = (await run('export')).stdout;
      expect(await scoreSite('phpbb', exported)).toMatchObject({ threadsWhole: 61, duplicateThreads: 0 });
      if (env.REDIS_URL)
        expect(workers.map(({ output }) => output.stderr).join()).toMatch(/"job":"crawl.*"job":"label"/s);

      const threads = parseLines(exported);
      const replies = threads.flatMap(({ url, posts }) =>
        posts.slice(1).map((post) => ({ ...post, threadUrl: url })),
      );
      expect(replies.filter(({ prediction }) => !prediction)).toEqual([]);
      const answer = replies.find(({ prediction }) => prediction.isAnswer);
      const { results } = JSON.parse((await run('search', /zq\d+/.exec(answer.text)![0], '--json')).stdout);
      expect(results[0]).toMatchObject({ url: answer.threadUrl, postId: answer.id, answerUrl: answer.url });

      expect((await run('crawl', site.origin, '--delay', '0')).code).toBe(0);
      expect((await run('export')).stdout).toBe(exported);
      const imported = await unbury(['import', '-', '--data', data], { env, input: exported });
      expect(imported.stdout).toBe('Imported 61 threads: 0 new, 0 changed, 61 unchanged.\n');
    });
  });
});
