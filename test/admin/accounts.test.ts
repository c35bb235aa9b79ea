import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readSettings } from '#core/settings';
import { OPERATOR, VISITOR, type AccountRole } from '#core/viewer';
import { createAccountsService, type Cookie } from '#services/accounts/index';
import { createKeysService } from '#services/accounts/keys';
import { createUsersService } from '#services/accounts/users';
import { openInstallation } from '#services/installation';
import { listActions } from '#store/audit';
import { ensurePerson, findPerson } from '#store/people';
import { writeSiteSettings } from '#store/siteSettings';
import { scratchFolder } from '../support/processes';

const SITE = 'http://127.0.0.1:3000';
const password = 'correct horse battery';
const DAY_MS = 86_400_000;

const person = (name: string) => ({ name, email: `${name.toLowerCase()}@example.org`, password });
const tokenOf = (url: string | undefined) => new URL(url!).searchParams.get('token')!;
const headerOf = (cookies: Cookie[]) =>
  cookies.map(({ name, value }) => `${name}=${encodeURIComponent(value)}`).join('; ');
const failure = (code: string) => expect.objectContaining({ code });

async function open(environment = {}, data = scratchFolder()) {
  const installation = await openInstallation(readSettings({ data }, environment));
  onTestFinished(() => installation.close());
  const accounts = createAccountsService(installation);
  const users = createUsersService(installation);
  const who = (cookies: Cookie[]) => accounts.identify({ cookieHeader: headerOf(cookies) });
  const signedIn = async (name: string, role: AccountRole) => {
    const { id } = await users.add(OPERATOR, { ...person(name), role });
    const cookies = await accounts.signIn(VISITOR, person(name));
    return { id, cookies, viewer: (await who(cookies))! };
  };
  return {
    data,
    store: installation.store,
    accounts,
    users,
    keys: createKeysService(installation),
    who,
    signedIn,
  };
}

function daysLater(days: number) {
  vi.setSystemTime(Date.now() + days * DAY_MS);
  onTestFinished(() => void vi.useRealTimers());
}

describe('setting up', () => {
  it('makes one admin by the newest link, even when two people race for it', async () => {
    const { accounts, users, who } = await open();
    const stale = tokenOf(accounts.setUpLink(SITE));
    const token = tokenOf(accounts.setUpLink(SITE));
    await expect(accounts.signUp(VISITOR, { ...person('Eve'), token: stale })).rejects.toEqual(
      failure('invalid'),
    );

    const race = await Promise.allSettled(
      ['Ann', 'Bob'].map((name) => accounts.signUp(VISITOR, { ...person(name), token })),
    );
    const winners = race.filter((result) => result.status === 'fulfilled');
    expect(winners).toHaveLength(1);
    expect(await who(winners[0]!.value)).toMatchObject({ role: 'admin' });
    expect(users.list(OPERATOR).total).toBe(1);
    expect(accounts.setUpLink(SITE)).toBeUndefined();
  });

  it('voids the link when an admin is added another way', async () => {
    const { accounts, users } = await open();
    const first = tokenOf(accounts.setUpLink(SITE));
    await users.add(OPERATOR, { ...person('Ann'), role: 'reader' });
    expect(accounts.describeLink(first)?.kind).toBe('set-up');
    users.change(OPERATOR, 'ann@example.org', { role: 'admin' });
    expect(accounts.describeLink(first)).toBeUndefined();
  });

  it('puts the public address in the link, and marks the cookie Secure under https', async () => {
    const { accounts } = await open({ UNBURY_URL: 'https://answers.example.org' });
    const url = accounts.setUpLink(SITE);
    expect(url).toMatch(/^https:\/\/answers\.example\.org\/set-up\?token=[\w-]{32}$/);
    expect(await accounts.signUp(VISITOR, { ...person('Ann'), token: tokenOf(url) })).toEqual([
      expect.objectContaining({
        name: '__Secure-unburySession',
        secure: true,
        httpOnly: true,
        sameSite: 'lax',
      }),
    ]);
  });
});

describe('joining', () => {
  it('is closed until an admin opens it, and then makes readers', async () => {
    const { accounts, store, who } = await open();
    await expect(accounts.signUp(VISITOR, person('Ann'))).rejects.toEqual(failure('forbidden'));
    writeSiteSettings(store, { openSignUp: true });
    expect(await who(await accounts.signUp(VISITOR, person('Ann')))).toMatchObject({ role: 'reader' });
  });

  it("gives an invitation's role once, and keeps the invitation when the address is taken", async () => {
    const { accounts, users, who, signedIn } = await open();
    const ann = await signedIn('Ann', 'admin');
    const token = tokenOf(users.invite(ann.viewer, { role: 'moderator', note: 'Mo' }, SITE).url);
    await expect(accounts.signUp(VISITOR, { ...person('Ann'), token })).rejects.toEqual(failure('conflict'));
    expect(users.invitations(ann.viewer)).toMatchObject([
      { role: 'moderator', note: 'Mo', invitedBy: 'Ann' },
    ]);
    expect(await who(await accounts.signUp(VISITOR, { ...person('Mo'), token }))).toMatchObject({
      role: 'moderator',
    });
    await expect(accounts.signUp(VISITOR, { ...person('Eve'), token })).rejects.toEqual(failure('invalid'));
  });

  it('voids an invitation that is withdrawn, is a week old, or comes from a demoted admin', async () => {
    const { accounts, users, signedIn } = await open();
    const [ann, bob] = [await signedIn('Ann', 'admin'), await signedIn('Bob', 'admin')];
    const tokens = [bob, ann, ann].map(({ viewer }) =>
      tokenOf(users.invite(viewer, { role: 'admin' }, SITE).url),
    );
    const live = () => tokens.map((token) => Boolean(accounts.describeLink(token)));
    users.change(ann.viewer, bob.id, { role: 'reader' });
    expect(live()).toEqual([false, true, true]);
    users.withdrawInvitation(ann.viewer, users.invitations(ann.viewer)[0]!.id);
    expect(live()).toEqual([false, true, false]);
    daysLater(7.1);
    expect(live()).toEqual([false, false, false]);
  });

  it('does not take one kind of link for another', async () => {
    const { accounts, users, signedIn } = await open();
    const { viewer, id } = await signedIn('Ann', 'admin');
    const reset = tokenOf(users.resetLink(viewer, id, SITE).url);
    const invitation = tokenOf(users.invite(viewer, { role: 'reader' }, SITE).url);
    await expect(accounts.signUp(VISITOR, { ...person('Eve'), token: reset })).rejects.toEqual(
      failure('invalid'),
    );
    await expect(accounts.resetPassword(VISITOR, { token: invitation, password })).rejects.toEqual(
      failure('invalid'),
    );
  });
});

describe('sessions', () => {
  it('gives one answer for a wrong password and an unknown address, then limits the attempts', async () => {
    const { accounts, signedIn } = await open();
    await signedIn('Ann', 'admin');
    const guesser = { ...VISITOR, address: '192.0.2.1' };
    const guess = (name: string) =>
      accounts.signIn(guesser, { ...person(name), password: 'x' }).catch((error) => error);
    expect((await guess('Nobody')).message).toBe((await guess('Ann')).message);
    const codes = (await Promise.all(Array.from({ length: 12 }, () => guess('Ann')))).map(({ code }) => code);
    expect(codes.filter((code) => code === 'rate-limited')).toHaveLength(3);
    await expect(accounts.signIn({ ...VISITOR, address: '192.0.2.2' }, person('Ann'))).resolves.toHaveLength(
      1,
    );
  });

  it('outlasts a restart, and ends at sign-out or after 30 days', async () => {
    const first = await open();
    const ann = await first.signedIn('Ann', 'admin');
    const { accounts, who } = await open({}, first.data);
    const other = await accounts.signIn(VISITOR, person('Ann'));
    expect(await who(ann.cookies)).toEqual({ role: 'admin', account: { id: ann.id, name: 'Ann' } });
    await accounts.signOut(ann.viewer, headerOf(ann.cookies));
    expect(await who(ann.cookies)).toBeUndefined();
    expect(await who(other)).toBeDefined();
    daysLater(30.1);
    expect(await who(other)).toBeUndefined();
  });

  it('keeps nothing in the database that lets someone in', async () => {
    const { data, store, users, keys, who, signedIn } = await open();
    const { viewer, cookies } = await signedIn('Ann', 'admin');
    const secretFile = join(data, 'session.secret');
    const secrets = [
      ...[password, cookies[0]!.value, readFileSync(secretFile, 'utf8')],
      keys.issue(viewer, { name: 'Script', role: 'admin' }).key,
      tokenOf(users.invite(viewer, { role: 'admin' }, SITE).url),
    ];
    const everything = store.db.serialize();
    expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
    expect(
      await who([{ ...cookies[0]!, value: store.value('SELECT token FROM sessions')! }]),
    ).toBeUndefined();
    expect(statSync(secretFile).mode & 0o077).toBe(0);
  });

  it('ends the other sessions with a new password, however it is set', async () => {
    const { accounts, users, who, signedIn } = await open();
    const ann = await signedIn('Ann', 'admin');
    const change = { password: 'not the password', newPassword: 'a second password' };
    await expect(accounts.changePassword(ann.viewer, change)).rejects.toEqual(failure('invalid'));
    const second = await accounts.changePassword(ann.viewer, { ...change, password });
    expect([await who(ann.cookies), await who(second)]).toEqual([undefined, ann.viewer]);

    const reset = {
      token: tokenOf(users.resetLink(ann.viewer, ann.id, SITE).url),
      password: 'a third password',
    };
    const third = await accounts.resetPassword(VISITOR, reset);
    expect([await who(second), await who(third)]).toEqual([undefined, ann.viewer]);
    await expect(accounts.resetPassword(VISITOR, reset)).rejects.toEqual(failure('invalid'));
    await expect(accounts.signIn(VISITOR, person('Ann'))).rejects.toEqual(failure('unauthenticated'));
  });

  it("takes a browser's history into the account, and erases it with the account", async () => {
    const { accounts, users, store, who } = await open();
    const browser = { ...VISITOR, visitorToken: 'a-token' };
    ensurePerson(store, browser);
    await users.add(OPERATOR, { ...person('Ray'), role: 'reader' });
    const cookies = await accounts.signIn(browser, person('Ray'));
    const ray = (await who(cookies))!;
    expect([findPerson(store, browser), findPerson(store, ray)]).toEqual([undefined, expect.any(Number)]);
    await accounts.remove(ray, password);
    expect([findPerson(store, ray), await who(cookies)]).toEqual([undefined, undefined]);
  });
});

describe('roles', () => {
  it('holds sessions and keys to a demotion or a disabling at once, and logs both', async () => {
    const { accounts, users, keys, store, who, signedIn } = await open();
    const [ann, bob] = [await signedIn('Ann', 'admin'), await signedIn('Bob', 'admin')];
    const apiKey = keys.issue(bob.viewer, { name: 'Script', role: 'admin' }).key;
    const roles = async () => [(await who(bob.cookies))?.role, (await accounts.identify({ apiKey }))?.role];
    expect(await roles()).toEqual(['admin', 'admin']);
    users.change(ann.viewer, bob.id, { role: 'reader' });
    expect(await roles()).toEqual(['reader', 'reader']);
    users.change(ann.viewer, bob.id, { isDisabled: true });
    expect(await roles()).toEqual([undefined, undefined]);
    await expect(accounts.signIn(VISITOR, person('Bob'))).rejects.toEqual(failure('forbidden'));
    expect(
      listActions(store, Infinity, 2).map(({ actorName, summary }) => `${actorName} ${summary}`),
    ).toEqual(['Ann disabled the account of Bob', 'Ann gave Bob the reader role']);
  });

  it('never loses the last admin', async () => {
    const { accounts, users, signedIn } = await open();
    const [{ viewer, id }, bob] = [await signedIn('Ann', 'admin'), await signedIn('Bob', 'admin')];
    users.change(viewer, bob.id, { isDisabled: true });
    expect(() => users.change(viewer, id, { role: 'moderator' })).toThrow(/only admin/);
    expect(() => users.change(viewer, id, { isDisabled: true })).toThrow(/only admin/);
    expect(() => users.remove(viewer, id)).toThrow(/only admin/);
    await expect(accounts.remove(viewer, password)).rejects.toThrow(/only admin/);
    users.remove(viewer, bob.id);
    expect(users.list(viewer).users).toMatchObject([{ name: 'Ann', role: 'admin', isDisabled: false }]);
  });

  it("keeps a key to its own role and lifetime, and out of its owner's account", async () => {
    const { accounts, keys, signedIn } = await open();
    const { viewer } = await signedIn('Ann', 'admin');
    const brief = keys.issue(viewer, { name: 'Brief', role: 'reader', days: 1 });
    const revoked = keys.issue(viewer, { name: 'Revoked', role: 'admin' });
    const holder = (await accounts.identify({ apiKey: brief.key }))!;
    expect(holder).toMatchObject({ role: 'reader', account: { name: 'Brief (API key)' } });
    expect(() => accounts.own(holder)).toThrow(/no account of its own/);
    keys.revoke(viewer, revoked.id);
    expect(await accounts.identify({ apiKey: revoked.key })).toBeUndefined();
    expect(keys.list(viewer)).toMatchObject([{ ending: brief.key.slice(-4), usedAt: expect.any(String) }]);
    daysLater(1.1);
    expect(await accounts.identify({ apiKey: brief.key })).toBeUndefined();
  });
});
