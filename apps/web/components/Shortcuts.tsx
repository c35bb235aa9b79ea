'use client';

import { useEffect } from 'react';

const COPIED_NOTE_MS = 1500;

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

/** Posts are plain HTML, so their buttons are served from here. */
function onClick(event: MouseEvent): void {
  const control = event.target instanceof Element && event.target.closest('.post-body :is(.copy, .picture)');
  if (control instanceof HTMLButtonElement) void copyCode(control);
  else if (control instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    if (control.classList.contains('failed')) return;
    event.preventDefault();
    showPicture(control);
  }
}

async function copyCode(button: HTMLButtonElement): Promise<void> {
  const code = button.nextElementSibling as HTMLElement;
  try {
    await navigator.clipboard.writeText(code.innerText);
    button.textContent = 'Copied';
  } catch {
    // Browsers keep the clipboard from a site on plain HTTP.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => (button.textContent = 'Copy'), COPIED_NOTE_MS);
}

function showPicture(link: HTMLAnchorElement): void {
  const picture = Object.assign(new Image(), { alt: link.dataset.alt || 'A picture in this post' });
  picture.onload = () => link.replaceWith(picture);
  picture.onerror = () => {
    link.classList.add('failed');
    link.textContent = `The picture did not load; open it on ${link.host}`;
  };
  link.textContent = 'Loading the picture…';
  picture.src = link.href;
}

/** The keys and clicks that work on every page. */
export function Shortcuts(): null {
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('keydown', onKey, listening);
    addEventListener('click', onClick, listening);
    document.documentElement.dataset.ready = 'true';
    return () => listening.abort();
  }, []);
  return null;
}
