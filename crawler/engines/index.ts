import type { Page } from '../read/page';
import type { Engine } from './engine';

/** In the order of detection. */
export const ENGINES: readonly Engine[] = [];

export function detectEngine(page: Page): Engine | undefined {
  return ENGINES.find((engine) => engine.detect(page));
}

export function engineNamed(name: string): Engine | undefined {
  return ENGINES.find((engine) => engine.name === name.toLowerCase());
}
