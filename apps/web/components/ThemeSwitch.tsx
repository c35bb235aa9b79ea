'use client';

import type { ReactNode } from 'react';
import { Icon } from './Icon';

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const chosen = (dataset.theme || system) === 'dark' ? 'light' : 'dark';
  // Choosing the system's theme means following the system again.
  dataset.theme = chosen === system ? '' : chosen;
  if (dataset.theme) localStorage.setItem('theme', dataset.theme);
  else localStorage.removeItem('theme');
}

export function ThemeSwitch(): ReactNode {
  return (
    <button
      type="button"
      className="needs-script"
      aria-label="Switch between light and dark"
      onClick={switchTheme}
    >
      <Icon name="theme" />
    </button>
  );
}
