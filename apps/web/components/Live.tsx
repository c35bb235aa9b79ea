'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useState, useTransition, type ReactNode } from 'react';

/** Keeps the page up to date while it is in view. What has been typed or unfolded stays as it is. */
export function Live({ everySeconds }: { everySeconds: number }): ReactNode {
  const router = useRouter();
  const [isRefreshing, startRefresh] = useTransition();
  const [isCutOff, setCutOff] = useState(false);
  const [round, setRound] = useState(0);

  useEffect(() => {
    if (isRefreshing) return;
    async function refresh(): Promise<void> {
      if (!document.hidden) {
        // When a refresh fails, Next reloads the page, and a restart of the server would leave an error page.
        const isUp = Boolean((await fetch('/api/health').catch(() => undefined))?.ok);
        setCutOff(!isUp);
        if (isUp) startRefresh(() => router.refresh());
      }
      setRound(round + 1);
    }
    const timer = setTimeout(() => void refresh(), everySeconds * 1000);
    return () => clearTimeout(timer);
  }, [everySeconds, isRefreshing, round, router]);

  return (
    <div role="status">
      {isCutOff && (
        <p className="notice warning">The site is not answering, so these figures may be out of date.</p>
      )}
    </div>
  );
}
