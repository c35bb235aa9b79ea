import { counted } from '#core/counted';
import { EmailField, NewPasswordField, PasswordField, ROLE_POWERS } from '../../components/account/parts';
import { ApiForm } from '../../components/ApiForm';
import { Field } from '../../components/Field';
import { Panel } from '../../components/Panel';
import { Shell } from '../../components/Shell';
import { definePage } from '../../server/page';

export default definePage({
  role: 'reader',
  render({ services, viewer }) {
    const { name, email, role, sessions } = services.accounts.own(viewer);
    return (
      <Shell title="Your account">
        <header className="page-head">
          <div>
            <h1>
              <bdi>{name}</bdi>
            </h1>
            <p className="meta">
              <span className="badge accent role">{role}</span> {ROLE_POWERS[role]}
            </p>
          </div>
          <ApiForm action="/api/v1/session" method="DELETE" next="/">
            <button className="button">Sign out</button>
          </ApiForm>
        </header>
        <Panel
          heading="Name and address"
          about="Only admins and moderators ever see your name, and only admins your address."
        >
          <ApiForm action="/api/v1/account" method="PATCH" done="Saved." className="stack">
            <div className="fields">
              <Field
                label="Name"
                name="name"
                defaultValue={name}
                autoComplete="name"
                maxLength={80}
                required
              />
              <EmailField defaultValue={email} />
              <PasswordField label="Current password" />
            </div>
            <button className="button">Save</button>
          </ApiForm>
        </Panel>
        <Panel heading="Password" about="Changing it signs you out in every other browser.">
          <ApiForm
            action="/api/v1/account/password"
            method="PUT"
            done="Your password is changed."
            className="stack"
          >
            <div className="fields">
              <PasswordField label="Current password" />
              <NewPasswordField label="New password" name="newPassword" />
            </div>
            <button className="button">Change the password</button>
          </ApiForm>
        </Panel>
        <Panel heading="Sessions" about="A session lasts 30 days.">
          <ApiForm
            action="/api/v1/session"
            method="DELETE"
            fields={{ everywhere: true }}
            next="/"
            className="row spread"
          >
            <p>You are signed in on {counted(sessions, 'browser')}.</p>
            <button className="button">Sign out everywhere</button>
          </ApiForm>
        </Panel>
        <Panel
          heading="Delete the account"
          about="Your votes, choices and API keys go with it. Verdicts and the audit log stay."
        >
          <ApiForm
            action="/api/v1/account/deletion"
            confirm="Delete your account for good?"
            next="/"
            className="stack"
          >
            <div className="fields">
              <PasswordField label="Current password" />
            </div>
            <button className="button danger">Delete my account</button>
          </ApiForm>
        </Panel>
      </Shell>
    );
  },
});
