import type { ReactNode } from 'react';
import type { ApiKey } from '#core/api/accounts';
import { Action } from '../../../components/Action';
import { AdminShell } from '../../../components/admin/AdminShell';
import { ROLE_OPTIONS, When } from '../../../components/admin/parts';
import { SecretForm } from '../../../components/admin/SecretForm';
import { Choice, Field } from '../../../components/Field';
import { Entry, Panel } from '../../../components/Panel';
import { currentExchange } from '../../../server/host';
import { definePage } from '../../../server/page';

const LIFETIMES = [
  ['', 'Until revoked'],
  [30, '30 days'],
  [90, '90 days'],
  [365, 'A year'],
] as const;

export default definePage({
  role: 'admin',
  render({ services, viewer }) {
    const keys = services.keys.list(viewer);
    return (
      <AdminShell section="API keys" about="All that these pages do, a script can do with a key.">
        <Panel
          heading="Issue a key"
          about="A key acts with the role that you give it. It is held to your own role, and stops if your account is disabled."
        >
          <SecretForm
            action="/api/v1/keys"
            label="API key"
            advice="Copy the key now. It is not shown again."
            className="inline-fields"
          >
            <Field label="What it is for" name="name" placeholder="Prometheus" maxLength={80} required />
            <Choice label="Role" name="role" options={ROLE_OPTIONS} />
            <Choice label="Lasts" name="days" options={LIFETIMES} />
            <button className="button primary">Issue</button>
          </SecretForm>
          <ul className="entries">
            {keys.map((key) => (
              <Key key={key.id} apiKey={key} />
            ))}
          </ul>
        </Panel>
        <Panel heading="Use a key" about="Send it as a bearer token.">
          <pre className="wrapped">
            {`curl -H "Authorization: Bearer $KEY" '${currentExchange().origin}/api/v1/search?q=wifi'`}
          </pre>
          <p className="hint">
            The <a href="/api/v1/openapi.json">OpenAPI document</a> lists every route with the role that it
            needs. Prometheus reads <a href="/api/metrics">/api/metrics</a> with an admin key.
          </p>
        </Panel>
      </AdminShell>
    );
  },
});

function Key({ apiKey }: { apiKey: ApiKey }): ReactNode {
  const { id, name, role, ending, owner, usedAt, expiresAt } = apiKey;
  const hasExpired = expiresAt !== null && Date.parse(expiresAt) < Date.now();
  return (
    <Entry
      title={
        <>
          <bdi>{name}</bdi> <span className="badge role">{role}</span>
          {hasExpired && <span className="badge danger">Expired</span>}
        </>
      }
      facts={
        <>
          <code>…{ending}</code>
          <span>Issued by {owner}</span>
          <span>
            {usedAt ? (
              <>
                Used <When time={usedAt} />
              </>
            ) : (
              'Never used'
            )}
          </span>
          {expiresAt && !hasExpired && (
            <span>
              Expires <When time={expiresAt} />
            </span>
          )}
        </>
      }
    >
      <Action
        action={`/api/v1/keys/${id}`}
        method="DELETE"
        look="small danger"
        subject={name}
        confirm={`Revoke “${name}”? Whatever uses it stops working.`}
      >
        Revoke
      </Action>
    </Entry>
  );
}
