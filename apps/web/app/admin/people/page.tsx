import type { ReactNode } from 'react';
import { userFilterSchema, type Invitation, type User } from '#core/api/accounts';
import { counted } from '#core/counted';
import { ROLE_POWERS } from '../../../components/account/parts';
import { Action } from '../../../components/Action';
import { AdminShell } from '../../../components/admin/AdminShell';
import { ROLE_OPTIONS, When } from '../../../components/admin/parts';
import { SecretForm } from '../../../components/admin/SecretForm';
import { ApiForm } from '../../../components/ApiForm';
import { Choice, Field } from '../../../components/Field';
import { Entry, Panel } from '../../../components/Panel';
import { Pager } from '../../../components/parts';
import { definePage } from '../../../server/page';
import { withQuery } from '../../../text/addresses';

/** A shorter list needs no search box. */
const SEARCHABLE_FROM = 10;

export default definePage({
  role: 'admin',
  input: userFilterSchema,
  render({ services, viewer, input: { q, page } }) {
    const { users, total, pageCount } = services.users.list(viewer, { q, page });
    return (
      <AdminShell section="People" about={counted(total, q ? 'matching account' : 'account')}>
        <Invitations invitations={services.users.invitations(viewer)} />
        <Panel heading="Accounts" about={Object.values(ROLE_POWERS).join(' ')}>
          {(q !== undefined || total >= SEARCHABLE_FROM) && (
            <form className="inline-fields" role="search" aria-label="Accounts">
              <Field label="Name or address" name="q" type="search" defaultValue={q} />
              <button className="button">Find</button>
            </form>
          )}
          {users.length === 0 && <p className="hint">No account matches.</p>}
          <ul className="entries">
            {users.map((user) => (
              <Account key={user.id} user={user} isViewer={user.id === viewer.account?.id} />
            ))}
          </ul>
          <Pager {...{ page, pageCount }} hrefOf={(to) => withQuery('/admin/people', { q, page: to })} />
        </Panel>
      </AdminShell>
    );
  },
});

function Invitations({ invitations }: { invitations: Invitation[] }): ReactNode {
  return (
    <Panel heading="Invite someone" about="You get a link to pass on. It works once, for seven days.">
      <SecretForm
        action="/api/v1/invitations"
        label="Invitation link"
        advice="Send this link to the person yourself. It is not shown again."
        className="inline-fields"
      >
        <Field label="For whom" name="note" placeholder="A note to yourself" maxLength={80} />
        <Choice label="Role" name="role" options={ROLE_OPTIONS} defaultValue="moderator" />
        <button className="button primary">Make a link</button>
      </SecretForm>
      <ul className="entries">
        {invitations.map(({ id, role, note, invitedBy, expiresAt }) => (
          <Entry
            key={id}
            title={
              <>
                <bdi>{note ?? 'Open invitation'}</bdi> <span className="badge role">{role}</span>
              </>
            }
            facts={
              <>
                {invitedBy && <span>Invited by {invitedBy}</span>}
                <span>
                  Expires <When time={expiresAt} />
                </span>
              </>
            }
          >
            <Action action={`/api/v1/invitations/${id}`} method="DELETE" subject={note ?? role}>
              Withdraw
            </Action>
          </Entry>
        ))}
      </ul>
    </Panel>
  );
}

function Account({ user, isViewer }: { user: User; isViewer: boolean }): ReactNode {
  const { id, name, email, role, isDisabled, signedInAt } = user;
  const action = `/api/v1/users/${id}`;
  return (
    <Entry
      title={
        <>
          <bdi>{name}</bdi> <span className={`badge role ${role === 'reader' ? '' : 'accent'}`}>{role}</span>
          {isViewer && <span className="badge">You</span>}
          {isDisabled && <span className="badge danger">Disabled</span>}
        </>
      }
      facts={
        <>
          <span>{email}</span>
          <span>
            {signedInAt ? (
              <>
                Signed in <When time={signedInAt} />
              </>
            ) : (
              'Never signed in'
            )}
          </span>
        </>
      }
    >
      <details className="manage">
        <summary className="button small">
          Manage<span className="visually-hidden">: {name}</span>
        </summary>
        <div className="stack">
          <ApiForm
            action={action}
            method="PATCH"
            confirm={isViewer ? 'Change your own role? Only another admin can change it back.' : undefined}
            done="Saved."
            className="inline-fields"
          >
            <Choice key={role} label="Role" name="role" options={ROLE_OPTIONS} defaultValue={role} />
            <button className="button">Change the role</button>
          </ApiForm>
          <div className="row">
            {!isDisabled && (
              <SecretForm
                action={`${action}/password-link`}
                label="Password link"
                advice={`Send this link to ${name}. It works once, for a day.`}
                className="action"
              >
                <button className="button small">Make a password link</button>
              </SecretForm>
            )}
            {!isViewer && (
              <>
                <Action action={action} method="PATCH" fields={{ isDisabled: !isDisabled }}>
                  {isDisabled ? 'Enable' : 'Disable'}
                </Action>
                <Action
                  action={action}
                  method="DELETE"
                  look="small danger"
                  confirm={`Delete the account of ${name}, with its votes and API keys?`}
                >
                  Delete
                </Action>
              </>
            )}
          </div>
        </div>
      </details>
    </Entry>
  );
}
