/** HTML or XML in which all text has been escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = string | number | Markup | Markup[];

/** One of these, even escaped, makes an XML parser refuse the whole document. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** A template tag that escapes every value, except one that is markup already. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...parts.map(write)));
}

function write(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(write).join('');
  return String(part)
    .replace(NOT_XML, '')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
