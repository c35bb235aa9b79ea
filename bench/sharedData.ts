import { existsSync } from 'node:fs';
import { packagePath } from '#core/paths';

export function sharedData(...segments: string[]): string {
  const path = packagePath('..', 'shared', 'data', ...segments);
  if (!existsSync(path)) throw new Error(`${path} is missing; put the evaluation data in ../shared.`);
  return path;
}
