'use client';

import { useRouter } from 'next/navigation';
import { useRef, useState, type ReactNode } from 'react';
import type { IssuedKey, IssuedLink } from '#core/api/accounts';
import { ApiForm } from '../ApiForm';

interface SecretFormProps {
  action: string;
  /** What comes back, such as "Invitation link". */
  label: string;
  advice: string;
  className?: string;
  children: ReactNode;
}

/** A form whose answer, a link or a key, is shown this once. */
export function SecretForm({ action, label, advice, className = '', children }: SecretFormProps): ReactNode {
  const router = useRouter();
  const [secret, setSecret] = useState<string>();
  function show(issued: IssuedLink | IssuedKey): void {
    setSecret('url' in issued ? issued.url : issued.key);
    router.refresh();
  }
  return (
    <>
      <noscript>This needs JavaScript.</noscript>
      <ApiForm action={action} onDone={show} className={`needs-script ${className}`}>
        {children}
      </ApiForm>
      {secret && <Secret key={secret} {...{ label, advice, secret }} />}
    </>
  );
}

function Secret({ label, advice, secret }: Record<'label' | 'advice' | 'secret', string>): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    input.current?.select();
    // Over plain HTTP there is no clipboard, and the selection has to do.
    if (!window.isSecureContext) return;
    await navigator.clipboard.writeText(secret);
    setCopied(true);
  }
  return (
    <div className="secret">
      <div>
        <input
          ref={input}
          className="input"
          aria-label={label}
          value={secret}
          readOnly
          autoFocus
          onFocus={({ target }) => target.select()}
        />
        <button type="button" className="button" onClick={() => void copy()}>
          {isCopied ? 'Copied' : 'Copy'}
        </button>
      </div>
      <p role="status">{advice}</p>
    </div>
  );
}
