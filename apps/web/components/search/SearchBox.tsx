'use client';

import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Suggestions } from '#core/api/search';
import { threadPath, withQuery } from '../../text/addresses';
import { callApi } from '../callApi';
import { Icon } from '../Icon';

const PAUSE_MS = 90;
/** Longer text was pasted, not typed. */
const MAX_SUGGESTED_CHARACTERS = 200;

interface SearchBoxProps {
  query?: string;
  action?: string;
  /** Parameters that a new query keeps, such as filters. */
  kept?: Record<string, string | string[] | boolean | undefined>;
  isLarge?: boolean;
  /** Without suggestions. */
  isPlain?: boolean;
}

interface Option {
  text: string;
  href: string;
  /** For a thread; a completion has none. */
  forum?: string;
}

/** A plain GET form, which JavaScript turns into a combobox. */
export function SearchBox({
  query = '',
  action = '/search',
  kept = {},
  isLarge,
  isPlain,
}: SearchBoxProps): ReactNode {
  const listId = useId();
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState('');
  const [active, setActive] = useState(-1);
  const suggestions = useSuggestions(isPlain ? '' : typed);
  const options: Option[] = [
    ...(suggestions?.queries ?? []).map((q) => ({ text: q, href: withQuery(action, { q, ...kept }) })),
    ...(suggestions?.threads ?? []).map(({ title, forum, threadId }) => ({
      text: title,
      forum,
      href: threadPath(threadId),
    })),
  ];

  // What was typed before the script arrived raised no event.
  useEffect(() => {
    const box = input.current;
    if (box === document.activeElement && box && box.value !== box.defaultValue) setTyped(box.value);
  }, []);

  function offerFor(text: string): void {
    setTyped(text);
    setActive(-1);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.nativeEvent.isComposing) return;
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = options[active];
    if (direction && options.length > 0) {
      // The box itself is the stop between the last option and the first.
      const stops = options.length + 1;
      setActive(((active + 1 + direction + stops) % stops) - 1);
    } else if (event.key === 'Enter' && chosen) location.assign(chosen.href);
    else if (event.key === 'Escape' && options.length > 0) offerFor('');
    else if (event.key === 'Escape') event.currentTarget.blur();
    else return;
    event.preventDefault();
  }

  return (
    <form
      className={isLarge ? 'search-box large' : 'search-box'}
      role="search"
      action={action}
      target="_self"
    >
      <input
        ref={input}
        type="search"
        name="q"
        defaultValue={query}
        placeholder={isLarge ? 'What went wrong?' : 'Search for an answer'}
        aria-label="Search for an answer"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        autoFocus={isLarge}
        role="combobox"
        aria-autocomplete="list"
        aria-controls={listId}
        aria-expanded={options.length > 0}
        aria-activedescendant={options[active] && `${listId}-${active}`}
        onChange={(event) => offerFor(event.currentTarget.value)}
        onBlur={() => offerFor('')}
        onKeyDown={onKeyDown}
      />
      {Object.entries(kept).flatMap(([name, values]) =>
        [values || []]
          .flat()
          .map((value) => <input key={`${name}=${value}`} type="hidden" name={name} value={String(value)} />),
      )}
      <button type="submit" aria-label="Search">
        <Icon name="search" />
      </button>
      {/* A press on the list must not blur the box, which would close the list before the click. */}
      <div
        id={listId}
        role="listbox"
        aria-label="Suggestions"
        hidden={options.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {options.map(({ text, href, forum }, index) => (
          <a
            key={href}
            id={`${listId}-${index}`}
            href={href}
            role="option"
            aria-selected={index === active}
            tabIndex={-1}
          >
            <Icon name={forum === undefined ? 'search' : 'thread'} />
            <span>{text}</span>
            {forum && <small>{forum}</small>}
          </a>
        ))}
      </div>
    </form>
  );
}

function useSuggestions(text: string): Suggestions | undefined {
  const [suggestions, setSuggestions] = useState<Suggestions>();
  useEffect(() => {
    if (text.trim().length < 2 || text.length > MAX_SUGGESTED_CHARACTERS) return setSuggestions(undefined);
    const outdated = new AbortController();
    const timer = setTimeout(() => {
      void callApi<Suggestions>(withQuery('/api/v1/suggestions', { q: text }), { signal: outdated.signal })
        .catch(() => undefined)
        .then((found) => outdated.signal.aborted || setSuggestions(found));
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [text]);
  return suggestions;
}
