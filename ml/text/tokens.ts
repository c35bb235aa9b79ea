import { FUNCTION_WORDS } from './functionWords';

export const LINK = '<link>';
export const CODE = '<code>';
export const IMAGE = '<image>';
export const LINE_BREAK = '<line>';
export const CUT = '<cut>';
const MENTION = '<mention>';
const SMILE = '<smile>';
const FROWN = '<frown>';

/** What a reply is shows at its start and its end; the middle of a very long one is a log or a listing. */
const START_CHARACTERS = 3000;
const END_CHARACTERS = 1500;

const TOKEN =
  /\(?(?:https?:\/\/|www\.)\S+|\[image\]|@[\w.-]+|[:;]-?[()dp](?!\w)|[\p{L}\p{N}_]+(?:['./_][\p{L}\p{N}_]+)*|\.\.+|[?!.,:;"($£€%=+>…。？！]|[👍🙂😀😊🙏🎉]/gu;
const CODE_SYMBOL = /[{}[\]<>=;_$\\|#*]|\w\(|::|0x|\d[:.]\d/g;
const FULL_STOP_WITHOUT_SPACE = /([a-z]{2}\.)(?=[A-Z](?:[a-z]* |'))/g;
const SAME_AS: Record<string, string> = { '。': '.', '？': '?', '！': '!', '…': '...', '[image]': IMAGE };

export function clipped(text: string): string {
  if (text.length <= START_CHARACTERS + END_CHARACTERS) return text;
  return `${text.slice(0, START_CHARACTERS)}\n${text.slice(-END_CHARACTERS)}`;
}

/** Lower-case words and punctuation, with placeholders for links, pictures, mentions and lines of code. */
export function tokenise(text: string): string[] {
  const tokens: string[] = [];
  for (const line of text.split('\n')) {
    const plain = line.replace(FULL_STOP_WITHOUT_SPACE, '$1 ').toLowerCase().replaceAll('’', "'");
    const words = (plain.match(TOKEN) ?? []).map(placeholderOr);
    if (isCode(line, words)) {
      // Two placeholders tell a listing from a single command.
      if (tokens.at(-1) !== CODE || tokens.at(-2) !== CODE) tokens.push(CODE);
    } else if (words.length > 0) {
      if (tokens.length > 0) tokens.push(LINE_BREAK);
      for (const word of words) if (word !== tokens.at(-1)) tokens.push(word);
    }
  }
  return tokens;
}

function placeholderOr(token: string): string {
  const first = token[0]!;
  if (token.length > 4 && /^\(?(?:https?:|www\.)/.test(token)) return LINK;
  if (first >= 'a' && first <= 'z') return token;
  if (token.length > 1) {
    if (first === '@') return MENTION;
    if (first === '.') return '...';
    if (first === ':' || first === ';') return token.endsWith('(') ? FROWN : SMILE;
    if (first === '\ud83d' || first === '\ud83c') return SMILE;
  }
  return SAME_AS[token] ?? token;
}

function isCode(line: string, words: string[]): boolean {
  const symbols = line.match(CODE_SYMBOL)?.length ?? 0;
  if (symbols === 0 || words.includes(LINK) || words.includes(IMAGE)) return false;
  const glue = words.filter((word) => FUNCTION_WORDS.has(word)).length;
  if (glue === 0 && /[;{}]\s*$/.test(line)) return true;
  return symbols >= 2 && glue <= 3 && symbols > 2 * glue && symbols * 5 >= words.length;
}

export const SHAPES = ['<word>', '<number>', '<name>'] as const;

/** What stands for a token that a model has no vector for. */
export function shapeOf(token: string): (typeof SHAPES)[number] {
  if (/^[\d./]+$/.test(token)) return '<number>';
  return /[\d./_]/.test(token) ? '<name>' : '<word>';
}

/** The start and the end of a long run of tokens. */
export function shortened(tokens: string[], most: number): string[] {
  if (tokens.length <= most) return tokens;
  const end = Math.floor(most / 3);
  return [...tokens.slice(0, most - end - 1), CUT, ...tokens.slice(-end)];
}
