import { z } from 'zod';
import { tokenSchema } from '#core/api/accounts';
import {
  Door,
  EmailField,
  NewPasswordField,
  refuseSpentLink,
  renderSpentLink,
} from '../../components/account/parts';
import { ApiForm } from '../../components/ApiForm';
import { definePage } from '../../server/page';

export default definePage({
  role: 'visitor',
  input: z.object({ token: tokenSchema.default('') }),
  renderProblem: renderSpentLink,
  render({ services, input: { token } }) {
    const user = services.accounts.describeLink(token)?.user ?? refuseSpentLink('ask an admin for a new one');
    return (
      <Door heading="Choose a new password" lead="It signs you in here, and out everywhere else.">
        <ApiForm action="/api/v1/password-resets" fields={{ token }} next="/account" className="stack">
          <EmailField value={user.email} readOnly />
          <NewPasswordField label="New password" />
          <button className="button primary">Save the password</button>
        </ApiForm>
      </Door>
    );
  },
});
