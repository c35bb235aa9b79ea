import { Action } from '../../../components/Action';
import { AdminShell } from '../../../components/admin/AdminShell';
import { ApiForm } from '../../../components/ApiForm';
import { Field, Toggle } from '../../../components/Field';
import { Panel } from '../../../components/Panel';
import { currentExchange } from '../../../server/host';
import { definePage } from '../../../server/page';

const SETTINGS = { action: '/api/v1/settings', method: 'PATCH' } as const;

export default definePage({
  role: 'admin',
  render({ services }) {
    const { name, logo, isPrivate, openSignUp, embedOrigins } = services.site.settings();
    return (
      <AdminShell section="Site" about={`Unbury ${services.site.health().version}`}>
        <Panel heading="Name and logo" about="They stand in the header and in the browser’s tab.">
          <ApiForm {...SETTINGS} hasFiles done="Saved." className="stack">
            <div className="fields">
              <Field label="Name" name="name" defaultValue={name} maxLength={60} required />
              <Field
                label="Logo"
                hint="PNG, JPEG, WebP or SVG, under 200 kB."
                name="logo"
                type="file"
                accept="image/png,image/jpeg,image/webp,image/svg+xml"
              />
            </div>
            <button className="button">Save</button>
          </ApiForm>
          {logo && (
            <div className="row">
              <img src={logo} alt="The present logo" height={28} />
              <Action {...SETTINGS} fields={{ logo: '' }}>
                Remove the logo
              </Action>
            </div>
          )}
        </Panel>
        <Panel heading="Access" about="Who can search, and who can join.">
          <ApiForm {...SETTINGS} done="Saved." className="stack">
            <Toggle
              name="isPrivate"
              isOn={isPrivate}
              label="Private site"
              hint="Searching, threads, feeds and the API all need an account or a key."
            />
            <Toggle
              name="openSignUp"
              isOn={openSignUp}
              label="Open sign-up"
              hint="Anyone can make a reader’s account, also on a private site. Otherwise people join by invitation."
            />
            <button className="button">Save</button>
          </ApiForm>
        </Panel>
        <Panel
          heading="Embedding"
          about="Put the search box on your own forum or website. Only the sites listed here may show it."
        >
          <ApiForm {...SETTINGS} done="Saved." className="stack">
            {[...embedOrigins, ''].map((origin, index) => (
              <Field
                key={`${embedOrigins.join()} ${index}`}
                label={origin ? `Site ${index + 1}` : 'Add a site'}
                hint={origin && index === embedOrigins.length - 1 && 'Empty a field to remove its site.'}
                name="embedOrigins"
                type="url"
                defaultValue={origin}
                placeholder="https://forum.example.org"
              />
            ))}
            <button className="button">Save</button>
          </ApiForm>
          <pre className="wrapped">{`<script src="${currentExchange().origin}/embed.js" async></script>`}</pre>
        </Panel>
      </AdminShell>
    );
  },
});
