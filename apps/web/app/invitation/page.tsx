import { z } from 'zod';
import { tokenSchema } from '#core/api/accounts';
import {
  Door,
  refuseSpentLink,
  renderSpentLink,
  ROLE_POWERS,
  SignUpForm,
} from '../../components/account/parts';
import { definePage } from '../../server/page';

const FIRST_PAGES = { reader: '/', moderator: '/moderate', admin: '/admin' };

export default definePage({
  role: 'visitor',
  input: z.object({ token: tokenSchema.default('') }),
  renderProblem: renderSpentLink,
  render({ services, input: { token } }) {
    const { kind, role } = services.accounts.describeLink(token) ?? {};
    if (kind !== 'invitation' || !role) refuseSpentLink('ask an admin for a new one');
    return (
      <Door
        heading={`Join ${services.site.settings().name}`}
        lead={`You are invited as ${role === 'admin' ? 'an' : 'a'} ${role}. ${ROLE_POWERS[role]}`}
      >
        <SignUpForm token={token} next={FIRST_PAGES[role]} button="Accept the invitation" />
      </Door>
    );
  },
});
