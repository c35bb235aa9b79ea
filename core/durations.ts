import { counted } from './counted';

/** Each unit is used from twice its length, so that rounding stays within a quarter. */
const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const JUST_NOW_SECONDS = 5;

/** Such as "40 seconds" or "3 hours". */
export function formatDuration(seconds: number): string {
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length || seconds === length) ?? [
    'second',
    1,
  ];
  return counted(Math.round(seconds / length), unit);
}

/** Such as "3 minutes ago" or "in 2 days". */
export function formatDistance(time: number, now = Date.now()): string {
  const seconds = (time - now) / 1000;
  if (seconds <= 0 && seconds > -JUST_NOW_SECONDS) return 'just now';
  return seconds > 0 ? `in ${formatDuration(seconds)}` : `${formatDuration(-seconds)} ago`;
}
