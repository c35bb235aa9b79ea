'use client';

import { useRouter } from 'next/navigation';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { messageOf } from '#core/errors';
import { withQuery } from '../../text/addresses';
import { callApi } from '../callApi';

/** Sends the file as the body itself, which the server can stream to disk whatever its size. */
export function UploadForm({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const [state, setState] = useState<{ isSending?: boolean; failure?: string }>({});

  async function send(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    const { file, ...fields } = Object.fromEntries(new FormData(form));
    if (state.isSending || !(file instanceof File)) return;
    setState({ isSending: true });
    try {
      await callApi(
        withQuery('/api/v1/imports', { ...(fields as Record<string, string>), name: file.name }),
        {
          method: 'POST',
          headers: { 'content-type': 'application/octet-stream' },
          body: file,
        },
      );
      setState({});
      form.reset();
      router.refresh();
    } catch (error) {
      setState({ failure: messageOf(error) });
    }
  }

  return (
    <form className="stack" aria-busy={state.isSending} onSubmit={(event) => void send(event)}>
      {children}
      <div className="row">
        <button className="button primary">{state.isSending ? 'Uploading…' : 'Import'}</button>
        <noscript>Uploading needs JavaScript.</noscript>
      </div>
      {state.failure && (
        <p className="form-failure" role="alert">
          {state.failure}
        </p>
      )}
    </form>
  );
}
