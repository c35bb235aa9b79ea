import type { ReactNode } from 'react';
import type { SearchRequest } from '#core/api/search';
import { searchPath } from '../../text/addresses';
import { Tabs } from '../parts';

export const FOR_YOU = '/for-you';

/** The same search, plain or personal. */
export function ResultTabs({
  request,
  isPersonal = false,
}: {
  request: SearchRequest;
  isPersonal?: boolean;
}): ReactNode {
  const first = { ...request, page: 1 };
  const tabs = [
    { label: 'For everyone', href: searchPath(first), isCurrent: !isPersonal },
    { label: 'For you', href: searchPath(first, FOR_YOU), isCurrent: isPersonal },
  ];
  return <Tabs label="Whose results" tabs={tabs} />;
}
