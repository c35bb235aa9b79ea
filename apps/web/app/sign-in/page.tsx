import { redirect } from 'next/navigation';
import { z } from 'zod';
import { Door, EmailField, PasswordField } from '../../components/account/parts';
import { ApiForm } from '../../components/ApiForm';
import { definePage } from '../../server/page';
import { localPath, withQuery } from '../../text/addresses';

export default definePage({
  role: 'visitor',
  input: z.object({ next: z.string().optional() }),
  render({ services, viewer, input }) {
    const next = localPath(input.next) ?? '/';
    if (viewer.account) redirect(next);
    if (services.accounts.needsSetUp() && next.startsWith('/admin')) {
      return (
        <Door
          heading="This site has no admin yet"
          lead={
            <>
              Open the one-time set-up link that <code>unbury serve</code> printed as it started. Every start
              prints a new one until there is an admin.
            </>
          }
        />
      );
    }
    const { name, isPrivate, openSignUp } = services.site.settings();
    return (
      <Door
        heading="Sign in"
        lead={
          isPrivate ? `${name} is private, so searching it needs an account.` : 'Searching needs no account.'
        }
        aside={
          <>
            {openSignUp && (
              <>
                New here? <a href={withQuery('/sign-up', { next })}>Make an account</a>.<br />
              </>
            )}
            {openSignUp ? 'Lost your password? ' : 'No account, or lost your password? '}
            An admin can send you a link.
          </>
        }
      >
        <ApiForm action="/api/v1/session" next={next} className="stack">
          <EmailField autoFocus />
          <PasswordField />
          <button className="button primary">Sign in</button>
        </ApiForm>
      </Door>
    );
  },
});
