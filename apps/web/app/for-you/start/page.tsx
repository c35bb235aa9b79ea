import type { ReactNode } from 'react';
import { interviewRequestSchema, QUICK_QUESTIONS, type QuickQuestion } from '#core/api/forYou';
import { ApiForm } from '../../../components/ApiForm';
import { ForumStances } from '../../../components/forYou/ForumStances';
import { FOR_YOU } from '../../../components/forYou/ResultTabs';
import { Empty } from '../../../components/parts';
import { Shell } from '../../../components/Shell';
import { PostBody } from '../../../components/thread/Post';
import { definePage } from '../../../server/page';
import { withQuery } from '../../../text/addresses';
import { threadTitle } from '../../../text/format';

/** The address holds the threads seen so far, so that skipping one keeps nothing. */
export default definePage({
  role: 'visitor',
  input: interviewRequestSchema,
  async render({ services, viewer, input: { seen } }) {
    const { next, forums } = await services.forYou.interview(viewer, seen);
    return (
      <Shell title="Quick questions" searchAction={FOR_YOU}>
        <div className="with-aside">
          <div>
            <h1 className="for-you-title">Which answer would you rather get?</h1>
            {next ? (
              <Question question={next} seen={seen} />
            ) : (
              <Empty heading="There are no more questions to ask">
                <p>They come from threads with two or three short answers. Your votes count in any thread.</p>
                <a className="button primary" href={FOR_YOU}>
                  Go to For you
                </a>
              </Empty>
            )}
          </div>
          <aside className="stack for-you-aside" aria-label="Forums">
            <section>
              <h2 className="eyebrow">Pick your forums</h2>
              <p className="hint">Questions and suggestions come first from those that you raise.</p>
              <ForumStances forums={forums} />
            </section>
            <p className="hint">
              Nothing is kept until you choose. <a href="/for-you/data">What is kept about you</a>
            </p>
          </aside>
        </div>
      </Shell>
    );
  },
});

function Question({ question, seen }: { question: QuickQuestion; seen: number[] }): ReactNode {
  const { threadId, title, forum, answers } = question;
  const number = Math.min(QUICK_QUESTIONS, seen.length + 1);
  const next =
    number < QUICK_QUESTIONS ? withQuery('/for-you/start', { seen: [...seen, threadId] }) : FOR_YOU;
  return (
    <div className="stack">
      <p className="meta">
        <progress value={number} max={QUICK_QUESTIONS} aria-label="Questions" />
        Question {number} of {QUICK_QUESTIONS}
      </p>
      <header className="quick-question">
        <p className="meta">
          <bdi className="forum-name">{forum}</bdi>
        </p>
        <h2 dir="auto">{threadTitle(title)}</h2>
        <p dir="auto">{question.question}</p>
      </header>
      <div className="quick-answers">
        {answers.map(({ postId, text }, index) => (
          <ApiForm
            key={postId}
            className="card"
            action="/api/v1/votes"
            fields={{ threadId, postId, helped: true, isQuickAnswer: true }}
            next={next}
          >
            <PostBody post={{ text, quotes: [] }} />
            <button className="button" aria-label={`This one: answer ${index + 1}`}>
              This one
            </button>
          </ApiForm>
        ))}
      </div>
      <p className="row spread hint">
        <a href={next}>No preference</a>
        <a href={FOR_YOU}>Stop here</a>
      </p>
    </div>
  );
}
