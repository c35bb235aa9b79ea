'use client';

import { useEffect } from 'react';
import { onPostClick } from './thread/postButtons';

/** Whether a key press is a shortcut, and not typing or one of the browser's own. */
export function isShortcut(event: KeyboardEvent): boolean {
  const isTyping = event.target instanceof Element && event.target.closest('input, textarea, select');
  return !(isTyping ?? false) && !event.ctrlKey && !event.metaKey && !event.altKey && !event.defaultPrevented;
}

function onKey(event: KeyboardEvent): void {
  if (!isShortcut(event)) return;
  if (event.key === 'j') step(1);
  else if (event.key === 'k') step(-1);
  else if (event.key === '/') {
    const box = document.querySelector<HTMLInputElement>('input[name=q]');
    if (!box) return;
    event.preventDefault();
    box.focus();
    box.select();
  }
}

/** Moves among the elements marked `data-stop`, focusing each or the `data-stop-focus` inside it. */
function step(direction: 1 | -1): void {
  const stops = [...document.querySelectorAll<HTMLElement>('[data-stop]')].filter(
    (stop) => !stop.parentElement?.closest('details:not([open])') || stop.tagName === 'SUMMARY',
  );
  const current = stops.findLastIndex((stop) => stop.contains(document.activeElement));
  const next =
    current < 0 ? stops.find((stop) => stop.getBoundingClientRect().top >= 0) : stops[current + direction];
  (next?.querySelector<HTMLElement>('[data-stop-focus]') ?? next)?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: next.offsetHeight > innerHeight ? 'start' : 'nearest' });
}

/** The keys and clicks that work on every page. */
export function Shortcuts(): null {
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('keydown', onKey, listening);
    addEventListener('click', onPostClick, listening);
    document.documentElement.dataset.ready = 'true';
    return () => listening.abort();
  }, []);
  return null;
}
