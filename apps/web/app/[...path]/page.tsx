import { UnburyError } from '#core/errors';
import { definePage } from '../../server/page';

/** Any address that no other page has. A `not-found.tsx` would be rendered along with every page. */
export default definePage({
  role: 'visitor',
  render() {
    throw new UnburyError('not-found', 'No page has this address; check it, or search for what you need.');
  },
});
