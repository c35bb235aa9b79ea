import '../../styles/account.css';
import '../../styles/forYou.css';
import type { ReactNode } from 'react';

export default function ForYouLayout({ children }: { children: ReactNode }): ReactNode {
  return children;
}
