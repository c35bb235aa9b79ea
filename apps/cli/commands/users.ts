import { text } from 'node:stream/consumers';
import { Argument, Option, type Command } from 'commander';
import type { ZodType } from 'zod';
import { UnburyError } from '#core/errors';
import { ACCOUNT_ROLES, OPERATOR, type AccountRole } from '#core/viewer';
import type { UsersService } from '#services/accounts/users';
import type { Installation } from '#services/installation';
import { wholeNumber } from '../arguments';
import { withInstallation } from '../lifetime';
import { printJson, printLine, printTable, tell } from '../output';

interface PasswordOptions {
  passwordStdin?: boolean;
}

export function addUsersCommand(program: Command): void {
  const group = program.command('users').description('list accounts, add one, or reset a password');
  const roleOption = (): Option =>
    new Option('--role <role>', 'the role').choices(ACCOUNT_ROLES).default('reader');
  const passwordOption = (): Option =>
    new Option(
      '--password-stdin',
      'read the password from standard input (default: make one up and print it)',
    );

  group
    .command('list', { isDefault: true })
    .description('list the accounts')
    .option('--json', 'print what the HTTP API returns')
    .action(({ json }: { json?: boolean }, command: Command) =>
      withUsers(command, async (users) => {
        const found = users.list(OPERATOR);
        if (json) return printJson(found);
        if (found.total === 0)
          return tell('There are no accounts; add one with `unbury users add EMAIL --role admin`.');
        await printTable(
          found.users.map(({ email, name, role, isDisabled }) => [
            email,
            name,
            role,
            isDisabled ? 'disabled' : '',
          ]),
        );
      }),
    );

  group
    .command('add')
    .description('add an account')
    .argument('<email>')
    .option('--name <name>', 'the name that others see (default: the start of the address)')
    .addOption(roleOption())
    .addOption(passwordOption())
    .action(
      (given: string, options: PasswordOptions & { name?: string; role: AccountRole }, command: Command) =>
        withUsers(command, async (users) => {
          const { emailSchema, nameSchema } = await import('#core/api/accounts');
          const email = checked('The email address', emailSchema, given);
          const name = checked('The name', nameSchema, options.name ?? email.split('@')[0]);
          await withPassword(options, async (password) => {
            await users.add(OPERATOR, { email, name, password, role: options.role });
            tell(`Added the ${options.role} ${email}.`);
          });
        }),
    );

  group
    .command('reset')
    .alias('reset-password')
    .description('give an account a new password, and sign it out everywhere')
    .argument('<email>')
    .addOption(passwordOption())
    .action((email: string, options: PasswordOptions, command: Command) =>
      withUsers(command, (users) =>
        withPassword(options, async (password) => {
          await users.setPassword(OPERATOR, email, password);
          const { isDisabled } = users.read(OPERATOR, email);
          tell(
            `${email} has a new password${isDisabled ? ', but is disabled until `unbury users enable`' : ''}.`,
          );
        }),
      ),
    );

  group
    .command('role')
    .description("change an account's role")
    .argument('<email>')
    .addArgument(new Argument('<role>').choices(ACCOUNT_ROLES))
    .action((email: string, role: AccountRole, _options: unknown, command: Command) =>
      withUsers(command, (users) =>
        tell(`${users.change(OPERATOR, email, { role }).email} has the ${role} role.`),
      ),
    );

  for (const [verb, description] of [
    ['disable', 'shut an account and its API keys out'],
    ['enable', 'let a disabled account in again'],
  ] as const) {
    group
      .command(verb)
      .description(description)
      .argument('<email>')
      .action((email: string, _options: unknown, command: Command) =>
        withUsers(command, (users) =>
          tell(`${users.change(OPERATOR, email, { isDisabled: verb === 'disable' }).email} is ${verb}d.`),
        ),
      );
  }

  group
    .command('key')
    .description('issue an API key and print it')
    .argument('<email>', 'the account that owns it')
    .option('--name <name>', 'what it is for', 'Script')
    .addOption(roleOption())
    .option('--days <n>', 'how long it works (default: until it is revoked)', wholeNumber(1, 3650))
    .action((email: string, options: { name: string; role: AccountRole; days?: number }, command: Command) =>
      withUsers(command, async (users, installation) => {
        const [{ nameSchema }, { createKeysService }] = await Promise.all([
          import('#core/api/accounts'),
          import('#services/accounts/keys'),
        ]);
        const wanted = { ...options, name: checked('The name', nameSchema, options.name) };
        await printLine(
          createKeysService(installation).issue(OPERATOR, wanted, users.read(OPERATOR, email).id).key,
        );
      }),
    );
}

function withUsers(
  command: Command,
  use: (users: UsersService, installation: Installation) => void | Promise<void>,
): Promise<void> {
  return withInstallation(command, undefined, async (installation) => {
    const { createUsersService } = await import('#services/accounts/users');
    await use(createUsersService(installation), installation);
  });
}

/** A password is never an argument, since other users of the machine can read those. */
async function withPassword(
  { passwordStdin }: PasswordOptions,
  use: (password: string) => Promise<void>,
): Promise<void> {
  const [{ newPasswordSchema }, { newToken }] = await Promise.all([
    import('#core/api/accounts'),
    import('#store/tokens'),
  ]);
  const password = passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, '') : newToken();
  await use(checked('The password', newPasswordSchema, password));
  if (passwordStdin) return;
  tell('Its password, which is not shown again:');
  await printLine(password);
}

function checked(subject: string, schema: ZodType<string>, value: unknown): string {
  const { data, error } = schema.safeParse(value);
  if (error)
    throw new UnburyError('usage', `${subject} is not valid (${error.issues[0]?.message}); give another.`);
  return data;
}
