import type { Page } from '../read/page';
import { bbpress } from './bbpress';
import { discourse } from './discourse';
import type { Engine } from './engine';
import { flarum } from './flarum';
import { invision } from './invision';
import { khoros } from './khoros';
import { mybb } from './mybb';
import { nodebb } from './nodebb';
import { phpbb } from './phpbb';
import { schemaOrg } from './schemaOrg';
import { smf } from './smf';
import { vanilla } from './vanilla';
import { vbulletin } from './vbulletin';
import { vbulletin5 } from './vbulletin5';
import { xenforo } from './xenforo';

/** In the order of detection: the surest signs first, and last the format that other engines use too. */
export const ENGINES: readonly Engine[] = [
  xenforo,
  discourse,
  invision,
  vanilla,
  khoros,
  nodebb,
  flarum,
  vbulletin5,
  vbulletin,
  bbpress,
  mybb,
  smf,
  phpbb,
  schemaOrg,
];

export function detectEngine(page: Page): Engine | undefined {
  return ENGINES.find((engine) => engine.detect(page));
}

export function engineNamed(name: string): Engine | undefined {
  return ENGINES.find((engine) => engine.name === name.toLowerCase());
}
