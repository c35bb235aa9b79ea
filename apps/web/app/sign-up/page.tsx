import { z } from 'zod';
import { Door, SignUpForm } from '../../components/account/parts';
import { definePage } from '../../server/page';
import { localPath, withQuery } from '../../text/addresses';

export default definePage({
  role: 'visitor',
  input: z.object({ next: z.string().optional() }),
  render({ services, input }) {
    const next = localPath(input.next) ?? '/';
    const aside = (
      <>
        Have an account? <a href={withQuery('/sign-in', { next })}>Sign in</a>.
      </>
    );
    if (!services.site.settings().openSignUp)
      return (
        <Door heading="Sign-up is closed" lead="Ask an admin of this site for an invitation." aside={aside} />
      );
    return (
      <Door heading="Make an account" lead="Your votes and choices follow you into it." aside={aside}>
        <SignUpForm next={next} button="Make my account" />
      </Door>
    );
  },
});
