'use client';

import { useEffect, useRef, type ReactNode } from 'react';

interface EmbedFrameProps {
  title: string;
  theme: string;
  children: ReactNode;
}

/** The inside of the embedded frame. It tells the page around it how tall it is, and nothing else. */
export function EmbedFrame({ title, theme, children }: EmbedFrameProps): ReactNode {
  const content = useRef<HTMLElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(() => {
      parent.postMessage({ unburyHeight: content.current?.offsetHeight }, '*');
    });
    if (content.current) observer.observe(content.current);
    return () => observer.disconnect();
  }, []);
  return (
    <main ref={content} className="embed" data-embed-theme={theme}>
      <title>{title}</title>
      <link rel="icon" href="/icon.svg" />
      {/* The site's other pages refuse to be framed. */}
      <base target="_blank" />
      <h1 className="visually-hidden">{title}</h1>
      {children}
    </main>
  );
}
