import type { ReactNode } from 'react';
import type { CrawlSettings } from '#core/api/forums';
import { Choice, Field } from '../Field';
import { scheduleOptions } from './crawlChoices';

/** The settings that matter before a crawl starts. */
export function PaceFields({ settings }: { settings: CrawlSettings }): ReactNode {
  const { delaySeconds, maxThreads, recrawlHours } = settings;
  return (
    <>
      <Field
        label="Seconds between requests"
        hint="A longer Crawl-delay in robots.txt wins."
        name="delaySeconds"
        type="number"
        min={0}
        max={300}
        step="any"
        defaultValue={delaySeconds}
        required
      />
      <Field
        label="Most threads"
        hint="Recent threads come first."
        name="maxThreads"
        type="number"
        min={1}
        placeholder="No limit"
        defaultValue={maxThreads ?? ''}
      />
      <Choice
        label="Recrawl"
        hint="It fetches only what has changed."
        name="recrawlHours"
        options={scheduleOptions(recrawlHours)}
        defaultValue={recrawlHours ?? ''}
      />
    </>
  );
}

/** The value is no password field, or a browser would fill in the admin's own password and so send it to the forum. */
export function CredentialFields({ header = 'Cookie', isRequired = false }): ReactNode {
  return (
    <>
      <Field
        label="Header"
        hint="Cookie, or another such as Api-Key."
        name="credentialHeader"
        defaultValue={header}
        autoComplete="off"
      />
      <Field
        label="Its value"
        hint="Copy it from a request in your browser’s developer tools."
        name="credential"
        autoComplete="off"
        spellCheck={false}
        required={isRequired}
      />
    </>
  );
}
