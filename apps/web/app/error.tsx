'use client';

import type { ReactNode } from 'react';

/** The last resort, for a failure that escaped `definePage`. */
export default function ErrorPage(): ReactNode {
  return (
    <main className="empty">
      <title>Something broke</title>
      <h1>Something broke</h1>
      <p>This page could not be shown; reload it, and tell the site’s admin if it persists.</p>
      <a className="button" href="/">
        Go to the front page
      </a>
    </main>
  );
}
