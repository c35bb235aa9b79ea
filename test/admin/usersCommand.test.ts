import { expect, it, onTestFinished } from 'vitest';
import { readSettings } from '#core/settings';
import { VISITOR } from '#core/viewer';
import { createAccountsService } from '#services/accounts/index';
import { openInstallation } from '#services/installation';
import { scratchFolder, unbury } from '../support/processes';

function commandOn(data: string) {
  return (line: string, input?: string) => unbury(['users', ...line.split(' '), '--data', data], { input });
}

it('adds an account, resets its password, changes it and issues a key', async () => {
  const data = scratchFolder();
  const users = commandOn(data);
  const installation = await openInstallation(readSettings({ data }, {}));
  onTestFinished(() => installation.close());
  const accounts = createAccountsService(installation);
  const signIn = (password: string) => accounts.signIn(VISITOR, { email: 'ann@example.org', password });

  const madeUp = (await users('add Ann@Example.org --role admin')).stdout.trim();
  await expect(signIn(madeUp)).resolves.toHaveLength(1);
  expect(await users('reset ann@example.org --password-stdin', 'a password with spaces \r\n')).toMatchObject({
    code: 0,
    stdout: '',
  });
  await expect(signIn(madeUp)).rejects.toThrow(/wrong/);
  await expect(signIn('a password with spaces ')).resolves.toHaveLength(1);

  await users('add mo@example.org --name Mo');
  await users('role mo@example.org moderator');
  const apiKey = (await users('key mo@example.org --role moderator')).stdout.trim();
  expect(await accounts.identify({ apiKey })).toMatchObject({ role: 'moderator' });
  await users('disable mo@example.org');
  expect(await accounts.identify({ apiKey })).toBeUndefined();
  expect((await users('list')).stdout).toBe(
    'ann@example.org  ann  admin\nmo@example.org   Mo   moderator  disabled\n',
  );
});

it('refuses bad input in one sentence, and stores nothing of it', async () => {
  const users = commandOn(scratchFolder());
  await users('add ann@example.org');
  for (const [line, code, sentence] of [
    ['add ann', 2, /^The email address is not valid/],
    ['add bob@example.org --password-stdin', 2, /^The password is not valid \(expected at least 10/],
    ['add ann@example.org', 1, /has an account already/],
    ['reset bob@example.org', 1, /^There is no account bob@example.org/],
    ['key ann@example.org --role admin', 1, /needs an enabled account with the admin role/],
  ] as const) {
    const result = await users(line, 'short');
    expect(result, line).toEqual({ code, stdout: '', stderr: expect.stringMatching(sentence) });
    expect(result.stderr.trim().split('\n')).toHaveLength(1);
  }
  expect(JSON.parse((await users('list --json')).stdout)).toMatchObject({
    total: 1,
    users: [{ role: 'reader' }],
  });
});
