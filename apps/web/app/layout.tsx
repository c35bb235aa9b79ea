import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/source-serif-4/wght.css';
import '../styles/tokens.css';
import '../styles/base.css';
import '../styles/parts.css';
import '../styles/forms.css';
import '../styles/panels.css';
import '../styles/shell.css';
import '../styles/searchBox.css';
import '../styles/home.css';
import '../styles/results.css';
import '../styles/thread.css';
import '../styles/post.css';
import '../styles/forYou.css';
import type { ReactNode } from 'react';
import { Shortcuts } from '../components/Shortcuts';
import { currentExchange } from '../server/host';

// Every page depends on who asks, and carries a nonce of its own.
export const dynamic = 'force-dynamic';

/** Runs before the first paint, so that a chosen theme does not flash. Storage may be blocked in a frame. */
const RESTORE_THEME = `try{document.documentElement.dataset.theme=localStorage.theme||''}catch{}`;

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script nonce={currentExchange().nonce} dangerouslySetInnerHTML={{ __html: RESTORE_THEME }} />
      </head>
      <body>
        {children}
        <Shortcuts />
      </body>
    </html>
  );
}
