import { z } from 'zod';
import { ACCOUNT_ROLES } from '../viewer';

export const MIN_PASSWORD_LENGTH = 10;
export const MAX_PASSWORD_LENGTH = 128;

export const roleSchema = z.enum(ACCOUNT_ROLES);
export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email('expected an address such as ann@example.org'));
export const nameSchema = z
  .string()
  .trim()
  .min(1, 'expected a name')
  .max(80)
  .regex(/^\P{Cc}*$/u, 'expected one line of text');
export const newPasswordSchema = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `expected at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(MAX_PASSWORD_LENGTH);
export const passwordSchema = z.string().max(MAX_PASSWORD_LENGTH);
export const tokenSchema = z.string().max(200);

export const signInSchema = z.object({ email: emailSchema, password: passwordSchema });
export type SignIn = z.output<typeof signInSchema>;

export const newAccountSchema = z.object({
  name: nameSchema,
  email: emailSchema,
  password: newPasswordSchema,
});
export type NewAccount = z.output<typeof newAccountSchema>;

export const userSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  role: roleSchema,
  isDisabled: z.boolean(),
  createdAt: z.iso.datetime(),
  signedInAt: z.iso.datetime().nullable(),
});
export type User = z.output<typeof userSchema>;

export const pageNumberSchema = z.int().min(1).max(1_000_000).default(1);

export const userFilterSchema = z.object({
  q: z.string().max(254).optional().describe('A part of the name or the email address.'),
  page: pageNumberSchema,
});

export const userChangesSchema = z.object({ role: roleSchema, isDisabled: z.boolean() }).partial();
export type UserChanges = z.output<typeof userChangesSchema>;

/** What a one-time link is for. Each is also the path of the page that it opens. */
export type LinkKind = 'set-up' | 'invitation' | 'reset-password';

export const issuedLinkSchema = z.object({
  url: z.string().describe('It works once, and is not shown again.'),
  expiresAt: z.iso.datetime(),
});
export type IssuedLink = z.output<typeof issuedLinkSchema>;

export const newInvitationSchema = z.object({
  role: roleSchema,
  note: nameSchema.optional().describe('Whom it is for. Only admins see it.'),
});
export type NewInvitation = z.output<typeof newInvitationSchema>;

export const invitationSchema = z.object({
  id: z.int(),
  role: roleSchema,
  note: z.string().nullable(),
  invitedBy: z.string().nullable(),
  expiresAt: z.iso.datetime(),
});
export type Invitation = z.output<typeof invitationSchema>;

export const newKeySchema = z.object({
  name: nameSchema,
  role: roleSchema,
  days: z.int().min(1).max(3650).optional().describe('How long it works. By default, until it is revoked.'),
});
export type NewKey = z.output<typeof newKeySchema>;

export const apiKeySchema = z.object({
  id: z.int(),
  name: z.string(),
  role: roleSchema,
  ending: z.string().describe('The last characters of the key.'),
  owner: z.string(),
  createdAt: z.iso.datetime(),
  usedAt: z.iso.datetime().nullable(),
  expiresAt: z.iso.datetime().nullable(),
});
export type ApiKey = z.output<typeof apiKeySchema>;

export const issuedKeySchema = z.object({
  id: z.int(),
  key: z.string().describe('Send it as `Authorization: Bearer KEY`. It is not shown again.'),
});
export type IssuedKey = z.output<typeof issuedKeySchema>;
