const numbers = new Intl.NumberFormat('en');
const days = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

export function formatNumber(value: number): string {
  return numbers.format(value);
}

export function formatPercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** The day that an ISO 8601 time names, whatever the server's time zone. */
export function formatDay(time: string): string | undefined {
  const day = Date.parse(time.slice(0, 'YYYY-MM-DD'.length));
  return Number.isNaN(day) ? undefined : days.format(day);
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text
    .slice(0, length)
    .replace(/[\ud800-\udbff]$/, '')
    .trimEnd()}…`;
}

export function authorName(author: string): string {
  return author || 'Someone';
}

export function threadTitle(title: string): string {
  return title || 'Untitled thread';
}
