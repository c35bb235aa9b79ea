import { once } from 'node:events';

/** Prints results, and waits while the reader of standard output is behind. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export function printLine(line: string): Promise<void> {
  return print(`${line}\n`);
}

export function printJson(value: unknown): Promise<void> {
  return printLine(JSON.stringify(value));
}

/** Forums' text must not steer the terminal, so control characters become spaces. */
export function plain(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

/** Says something to the person, apart from the results. */
export function tell(message: string): void {
  process.stderr.write(`${plain(message)}\n`);
}

/** Prints rows with their columns lined up. */
export async function printTable(rows: readonly (readonly string[])[]): Promise<void> {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  for (const row of rows)
    await printLine(
      row
        .map((cell, column) => plain(cell).padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}
