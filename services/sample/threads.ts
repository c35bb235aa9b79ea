import { readFileSync } from 'node:fs';
import { packagePath } from '#core/paths';
import type { Quote } from '#core/thread';

export interface SamplePost {
  id: number;
  author: string;
  createdAt: Date;
  quote?: Quote;
  /** A line that starts with `$ ` is code. */
  lines: string[];
}

export interface SampleThread {
  id: number;
  title: string;
  posts: SamplePost[];
}

export interface SampleBoard {
  id: number;
  name: string;
  threads: SampleThread[];
}

const FIRST_DAY = Date.UTC(2026, 0, 5, 9);
const HOUR_MS = 3_600_000;

/**
 * Reads the made-up threads of the sample forum. In the file `# ` starts a board and `## ` a thread; a post is
 * `author: text`, continued on indented lines, and may open with `> author: quoted words`.
 */
export function readSampleBoards(): SampleBoard[] {
  const source = readFileSync(packagePath('services/sample/threads.txt'), 'utf8').replaceAll('\r', '');
  let threadId = 0;
  return sections(source, /^# /m).map(([name, body], index) => ({
    id: index + 1,
    name,
    threads: sections(body, /^## /m).map(([title, posts]) => toThread(++threadId, title, posts)),
  }));
}

/** Each heading with the text below it. */
function sections(text: string, heading: RegExp): [string, string][] {
  return text
    .split(heading)
    .slice(1)
    .map((section) => splitAt(section, '\n'));
}

function splitAt(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return [text.slice(0, at), text.slice(at + separator.length)];
}

function toThread(id: number, title: string, body: string): SampleThread {
  // A stride that shares no factor with the number of days spreads each board's threads over the year.
  const askedAt = FIRST_DAY + ((id * 97) % 330) * 24 * HOUR_MS + id * 11 * 60_000;
  const posts = body
    .trim()
    .split(/\n(?! )/)
    .map((post, position): SamplePost => {
      const [author, text] = splitAt(post, ': ');
      const lines = text.split('\n').map((line) => line.trim());
      const quoted = text.startsWith('> ') ? splitAt(lines.shift()?.slice(2) ?? '', ': ') : undefined;
      return {
        id: id * 100 + position,
        author,
        createdAt: new Date(askedAt + position ** 2 * 2.3 * HOUR_MS),
        quote: quoted && { author: quoted[0], text: quoted[1] },
        lines,
      };
    });
  return { id, title, posts };
}
