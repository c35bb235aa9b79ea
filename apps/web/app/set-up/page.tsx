import { z } from 'zod';
import { tokenSchema } from '#core/api/accounts';
import { Door, refuseSpentLink, renderSpentLink, SignUpForm } from '../../components/account/parts';
import { definePage } from '../../server/page';

export default definePage({
  role: 'visitor',
  input: z.object({ token: tokenSchema.default('') }),
  renderProblem: renderSpentLink,
  render({ services: { accounts }, input: { token } }) {
    if (accounts.describeLink(token)?.kind !== 'set-up') {
      refuseSpentLink(
        accounts.needsSetUp()
          ? 'open the one that Unbury printed when it last started'
          : 'the site has an admin now',
      );
    }
    return (
      <Door
        heading="Set up your site"
        lead="Make the first admin account. After that you can add a forum and invite others."
        aside="Unbury sends no email. The address only names your account."
      >
        <SignUpForm token={token} next="/admin" button="Make the admin account" />
      </Door>
    );
  },
});
