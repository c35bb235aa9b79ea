'use client';

import { useRouter } from 'next/navigation';
import { useState, useSyncExternalStore, useTransition, type ReactNode, type SubmitEvent } from 'react';
import { messageOf } from '#core/errors';
import type { Method } from '../api/route';
import { withQuery } from '../text/addresses';
import { callApi } from './callApi';

interface ApiFormProps<Output> {
  /** A route's path, with its parameters filled in. */
  action: string;
  method?: Exclude<Method, 'GET'>;
  /** Hidden fields. */
  fields?: Record<string, string | number | boolean>;
  /** The page to go to afterwards. By default this one is refreshed in place. */
  next?: string;
  /** A question to confirm first: in a dialog, or without JavaScript by ticking a box. */
  confirm?: string;
  /** A few words to show afterwards, such as "Saved". */
  done?: string;
  /** Takes the route's output, in place of going on or refreshing. For client components. */
  onDone?: (output: Output) => void;
  hasFiles?: boolean;
  className?: string;
  children: ReactNode;
}

const neverChanges = () => (): void => undefined;

/** A plain form that posts to an API route. With JavaScript it stays on the page and shows a failure in place. */
export function ApiForm<Output = unknown>(props: ApiFormProps<Output>): ReactNode {
  const { method = 'POST', fields = {}, next, onDone } = props;
  const router = useRouter();
  const [isBusy, startWork] = useTransition();
  const [outcome, setOutcome] = useState<{ failure?: string }>();
  const isScripted = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
  const action = withQuery(props.action, { _method: method !== 'POST' && method, _next: next });

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (isBusy || (props.confirm && !window.confirm(props.confirm))) return;
    const form = event.currentTarget;
    const body = new FormData(form, event.nativeEvent.submitter);
    setOutcome(undefined);
    startWork(async () => {
      try {
        const output = await callApi<Output>(action, { method: 'POST', body });
        setOutcome({});
        // On a page that stays open, a password must not wait there for the next person.
        if (!next)
          for (const input of form.querySelectorAll<HTMLInputElement>('[type=password]')) input.value = '';
        if (onDone) onDone(output);
        else if (next) location.assign(next);
        else startWork(() => router.refresh());
      } catch (error) {
        setOutcome({ failure: messageOf(error) });
      }
    });
  }

  return (
    <form
      className={props.className}
      method="post"
      action={action}
      encType={props.hasFiles ? 'multipart/form-data' : undefined}
      aria-busy={isBusy}
      onSubmit={submit}
    >
      {Object.entries(fields).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={String(value)} />
      ))}
      {props.confirm && !isScripted && (
        <label className="check unscripted">
          <input type="checkbox" required />
          {props.confirm}
        </label>
      )}
      {props.children}
      {outcome?.failure && (
        <p className="form-failure" role="alert">
          {outcome.failure}
        </p>
      )}
      {outcome && !outcome.failure && props.done && (
        <p className="form-done" role="status">
          {props.done}
        </p>
      )}
    </form>
  );
}
