import { Fragment, type ReactNode } from 'react';
import { z } from 'zod';
import type { ForumStatus } from '#core/api/forums';
import { counted } from '#core/counted';
import {
  CrawlActions,
  CrawlProgress,
  ForumShell,
  LanguageNotice,
  refreshSeconds,
} from '../../../../components/admin/forumParts';
import { When } from '../../../../components/admin/parts';
import { SCOPES } from '../../../../components/admin/PreviewParts';
import { Problems } from '../../../../components/admin/Problems';
import { Live } from '../../../../components/Live';
import { Panel } from '../../../../components/Panel';
import { Notice, OutwardLink } from '../../../../components/parts';
import { definePage } from '../../../../server/page';
import { forumPath } from '../../../../text/addresses';
import { formatNumber } from '../../../../text/format';

export default definePage({
  role: 'admin',
  input: z.object({ forumId: z.int() }),
  render({ services, viewer, input: { forumId } }) {
    const forum = services.forums.status(viewer, forumId);
    return (
      <ForumShell forum={forum} tab="Progress">
        <Live everySeconds={refreshSeconds([forum])} />
        <Problems problems={services.health.problems(viewer)} />
        <LanguageNotice forum={forum} />
        {forum.crawl?.credentialHeader && (
          <Notice>
            Only admins see what this forum’s login fetches, except in the boards that you{' '}
            <a href={`/admin/forums/${forumId}/settings`}>open to everyone</a>.
          </Notice>
        )}
        <section className="card stack forum is-large" aria-label="Progress">
          <p className={`sentence ${forum.state}`}>{forum.sentence}</p>
          <CrawlProgress forum={forum} />
          <div className="row spread">
            <CrawlActions forum={forum} look="" />
            {forum.answers > 0 && <a href={forumPath(forum.name)}>See its answers</a>}
          </div>
        </section>
        {forum.outcomes.length > 0 && <Outcomes outcomes={forum.outcomes} />}
        {forum.crawl && <Plan crawl={forum.crawl} />}
      </ForumShell>
    );
  },
});

function Outcomes({ outcomes }: Pick<ForumStatus, 'outcomes'>): ReactNode {
  return (
    <Panel heading="Outcomes" about="How the latest visit to each address ended, with examples.">
      <ul className="outcomes">
        {outcomes.map(({ outcome, isFailure, sentence, examples }) => (
          <li key={outcome} className={isFailure ? 'is-failure' : undefined}>
            <p>{sentence}</p>
            <ul className="meta">
              {examples.map((url) => (
                <li key={url}>
                  <OutwardLink href={url}>{url}</OutwardLink>
                </li>
              ))}
            </ul>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Plan({ crawl }: Required<Pick<ForumStatus, 'crawl'>>): ReactNode {
  const { starts, settings, effectiveDelaySeconds, needsBrowser, startedAt } = crawl;
  return (
    <Panel heading="This crawl" about="What it covers, and how fast it goes.">
      <dl className="facts">
        {starts.map(({ scope, url }) => (
          <Fragment key={url}>
            <dt>{SCOPES[scope]}</dt>
            <dd>
              <OutwardLink href={url}>{url}</OutwardLink>
            </dd>
          </Fragment>
        ))}
        <dt>Started</dt>
        <dd>
          <When time={startedAt} />
        </dd>
        <dt>Pace</dt>
        <dd>
          {counted(effectiveDelaySeconds, 'second')} between requests
          {effectiveDelaySeconds > settings.delaySeconds &&
            ', since the forum asks for more than your setting'}
          {needsBrowser && ', through a browser'}
        </dd>
        <dt>Limit</dt>
        <dd>{settings.maxThreads === null ? 'None' : `${formatNumber(settings.maxThreads)} threads`}</dd>
      </dl>
    </Panel>
  );
}
