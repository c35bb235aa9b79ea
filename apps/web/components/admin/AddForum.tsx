'use client';

import { useRef, useState, type ReactNode } from 'react';
import type { CrawlSettings, ForumStatus, Preview } from '#core/api/forums';
import { ApiForm } from '../ApiForm';
import { Choice, Field } from '../Field';
import { engineOptions } from './crawlChoices';
import { CredentialFields, PaceFields } from './CrawlFields';
import { Findings, SampleThread } from './PreviewParts';

interface AddForumProps {
  engines: string[];
  defaults: CrawlSettings;
}

/** Looks at a forum without storing anything, and starts the crawl of exactly what was looked at. */
export function AddForum({ engines, defaults }: AddForumProps): ReactNode {
  const [seen, setSeen] = useState<{ preview: Preview; request: Record<string, string> }>();
  const request = useRef<Record<string, string>>({});

  function remember(form: HTMLFormElement): void {
    const filled = [...new FormData(form)].filter(([, value]) => value !== '');
    request.current = Object.fromEntries(filled) as Record<string, string>;
    setSeen(undefined);
  }

  return (
    <section className="card stack add-forum" aria-label="Add a forum">
      <div onSubmitCapture={({ target }) => remember(target)} onInput={() => setSeen(undefined)}>
        <noscript>Adding a forum needs JavaScript.</noscript>
        <ApiForm
          action="/api/v1/forums/preview"
          onDone={(preview: Preview) => setSeen({ preview, request: request.current })}
          className="stack needs-script"
        >
          <div className="inline-fields">
            <Field
              label="Add a forum"
              name="url"
              inputMode="url"
              placeholder="https://forum.example.org"
              autoComplete="off"
              spellCheck={false}
              required
            />
            <button className="button primary">Preview</button>
          </div>
          <p className="hint while-idle">
            Paste the address of its front page, of one board or of one thread.
          </p>
          <p className="hint while-busy">Reading robots.txt and a few pages, at a polite pace…</p>
          <details className="disclosure">
            <summary>It needs a login, or another engine</summary>
            <div className="fields">
              <CredentialFields />
              <Choice label="Engine" name="engine" options={engineOptions(engines)} />
            </div>
            <p className="hint">
              A login is sent to this forum’s origin only. Only admins see what it fetches, until you open
              boards to others.
            </p>
          </details>
        </ApiForm>
      </div>
      <p className="visually-hidden" role="status">
        {seen && `The preview of ${seen.preview.name} is ready.`}
      </p>
      {seen && <Decision {...seen} defaults={defaults} />}
    </section>
  );
}

interface DecisionProps {
  preview: Preview;
  request: Record<string, string>;
  defaults: CrawlSettings;
}

function Decision({ preview, request, defaults }: DecisionProps): ReactNode {
  const { title, name, forumId, sample, boards } = preview;
  return (
    <div className="stack preview">
      <header className="row spread">
        <h2>
          <bdi>{title ?? name}</bdi>
        </h2>
        <span className="badge">Preview: nothing is stored yet</span>
      </header>
      <Findings preview={preview} />
      {sample ? (
        <SampleThread sample={sample} />
      ) : (
        <p className="notice warning">No thread was found to sample. The crawl may find none either.</p>
      )}
      <ApiForm
        action="/api/v1/forums"
        fields={request}
        onDone={({ id }: ForumStatus) => location.assign(`/admin/forums/${id}`)}
        className="stack"
      >
        {forumId === undefined ? (
          <>
            <div className="fields">
              <PaceFields settings={defaults} />
            </div>
            {boards.length > 1 && (
              <details className="disclosure">
                <summary>Leave out some of its {boards.length} boards</summary>
                <div className="fields board-choices">
                  {boards.map((board) => (
                    <label key={board} className="check">
                      <input type="checkbox" name="leftOutBoards" value={board} />
                      <bdi>{board}</bdi>
                    </label>
                  ))}
                </div>
              </details>
            )}
          </>
        ) : (
          <p className="hint">
            <a href={`/admin/forums/${forumId}`}>{name}</a> is here already. Starting adds this address to it,
            under its own settings.
          </p>
        )}
        <div>
          <button className="button primary">Start crawling</button>
        </div>
      </ApiForm>
    </div>
  );
}
