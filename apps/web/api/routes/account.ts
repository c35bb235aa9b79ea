import { z } from 'zod';
import {
  emailSchema,
  nameSchema,
  newAccountSchema,
  newPasswordSchema,
  passwordSchema,
  signInSchema,
  tokenSchema,
  userSchema,
} from '#core/api/accounts';
import { setSessionCookies } from '../../server/viewer';
import { defineRoute } from '../route';

const confirmedSchema = z.object({ password: passwordSchema.describe('The current password.') });

/** A person's own session and account. */
export const accountRoutes = [
  defineRoute({
    method: 'POST',
    path: '/api/v1/session',
    role: 'visitor',
    summary: 'Sign in, and get a session cookie',
    input: signInSchema,
    handle: ({ services, viewer, input }) => services.accounts.signIn(viewer, input).then(setSessionCookies),
  }),
  defineRoute({
    method: 'DELETE',
    path: '/api/v1/session',
    role: 'visitor',
    summary: 'Sign out',
    input: z.object({ everywhere: z.boolean().optional() }),
    handle: ({ services, viewer, input, request }) =>
      services.accounts.signOut(viewer, request.headers.get('cookie') ?? '', input).then(setSessionCookies),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/sign-ups',
    role: 'visitor',
    summary: 'Make an account and sign in, by a set-up link, an invitation or open sign-up',
    input: newAccountSchema.extend({ token: tokenSchema.optional() }),
    handle: ({ services, viewer, input }) => services.accounts.signUp(viewer, input).then(setSessionCookies),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/password-resets',
    role: 'visitor',
    summary: 'Choose a new password by a link from an admin, and sign in',
    input: z.object({ token: tokenSchema, password: newPasswordSchema }),
    handle: ({ services, viewer, input }) =>
      services.accounts.resetPassword(viewer, input).then(setSessionCookies),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/account',
    role: 'reader',
    summary: 'Your own account',
    output: userSchema.extend({ sessions: z.int() }),
    handle: ({ services, viewer }) => services.accounts.own(viewer),
  }),
  defineRoute({
    method: 'PATCH',
    path: '/api/v1/account',
    role: 'reader',
    summary: 'Change your name or email address',
    input: confirmedSchema.extend({ name: nameSchema.optional(), email: emailSchema.optional() }),
    output: userSchema,
    handle: ({ services, viewer, input }) => services.accounts.update(viewer, input),
  }),
  defineRoute({
    method: 'PUT',
    path: '/api/v1/account/password',
    role: 'reader',
    summary: 'Change your password, and end your other sessions',
    input: confirmedSchema.extend({ newPassword: newPasswordSchema }),
    handle: ({ services, viewer, input }) =>
      services.accounts.changePassword(viewer, input).then(setSessionCookies),
  }),
  defineRoute({
    // The input of a DELETE goes in the address, which is no place for a password.
    method: 'POST',
    path: '/api/v1/account/deletion',
    role: 'reader',
    summary: 'Delete your account, with its votes and its keys',
    input: confirmedSchema,
    handle: ({ services, viewer, input }) => services.accounts.remove(viewer, input.password),
  }),
];
