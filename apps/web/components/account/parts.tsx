import type { InputHTMLAttributes, ReactNode } from 'react';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from '#core/api/accounts';
import { UnburyError } from '#core/errors';
import type { AccountRole } from '#core/viewer';
import '../../styles/door.css';
import { ApiForm } from '../ApiForm';
import { Field } from '../Field';
import { Shell } from '../Shell';

export const ROLE_POWERS: Record<AccountRole, string> = {
  reader: 'Readers search, and keep their history on every device.',
  moderator: 'Moderators review replies and correct the model.',
  admin: 'Admins run crawls and manage the site and its people.',
};

interface DoorProps {
  heading: string;
  lead: ReactNode;
  /** A line under the card. */
  aside?: ReactNode;
  children?: ReactNode;
}

/** The frame of a page by which someone gets in. */
export function Door({ heading, lead, aside, children }: DoorProps): ReactNode {
  return (
    <Shell title={heading} hasOwnSearch>
      <div className="door">
        <header>
          <h1>{heading}</h1>
          <p>{lead}</p>
        </header>
        {children && <div className="card">{children}</div>}
        {aside && <p className="hint">{aside}</p>}
      </div>
    </Shell>
  );
}

export function EmailField(props: InputHTMLAttributes<HTMLInputElement>): ReactNode {
  return (
    <Field label="Email address" name="email" type="email" autoComplete="username" required {...props} />
  );
}

export function PasswordField({ label = 'Password' }): ReactNode {
  return <Field label={label} name="password" type="password" autoComplete="current-password" required />;
}

export function NewPasswordField({ label = 'Password', name = 'password' }): ReactNode {
  return (
    <Field
      label={label}
      hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}
      name={name}
      type="password"
      autoComplete="new-password"
      minLength={MIN_PASSWORD_LENGTH}
      maxLength={MAX_PASSWORD_LENGTH}
      required
    />
  );
}

export function SignUpForm({
  token,
  next,
  button,
}: {
  token?: string;
  next: string;
  button: string;
}): ReactNode {
  return (
    <ApiForm action="/api/v1/sign-ups" fields={token ? { token } : {}} next={next} className="stack">
      <Field label="Name" name="name" autoComplete="name" maxLength={80} required autoFocus />
      <EmailField />
      <NewPasswordField />
      <button className="button primary">{button}</button>
    </ApiForm>
  );
}

export function refuseSpentLink(remedy: string): never {
  throw new UnburyError('not-found', `This link has been used or has expired; ${remedy}.`);
}

export function renderSpentLink({ message }: { message: string }): ReactNode {
  return <Door heading="This link no longer works" lead={message} aside={<a href="/sign-in">Sign in</a>} />;
}
