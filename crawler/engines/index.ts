import type { Page } from '../read/page';
import { bbpress } from './bbpress';
import { discourse } from './discourse';
import type { Engine } from './engine';
import { mybb } from './mybb';
import { nodebb } from './nodebb';
import { phpbb } from './phpbb';

/** In the order of detection. */
export const ENGINES: readonly Engine[] = [discourse, nodebb, mybb, bbpress, phpbb];

export function detectEngine(page: Page): Engine | undefined {
  return ENGINES.find((engine) => engine.detect(page));
}

export function engineNamed(name: string): Engine | undefined {
  return ENGINES.find((engine) => engine.name === name.toLowerCase());
}
