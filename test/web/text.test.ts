import { load } from 'cheerio';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { readFields } from '../../apps/web/api/fields';
import { localPath, searchPath } from '../../apps/web/text/addresses';
import { formatDay, shorten } from '../../apps/web/text/format';
import { countKinds } from '../../apps/web/text/kinds';
import { markup } from '../../apps/web/text/markup';
import { postMarkup } from '../../apps/web/text/postMarkup';

const fromHtml = (html) => postMarkup({ html, text: '', quotes: [] }).text;
const fromText = (text) => postMarkup({ text, quotes: [] }).text;

describe('a post on a page', () => {
  it('loads nothing, runs nothing and stays inside its box, whatever HTML is stored', () => {
    const tags =
      'a p div li ul dd table tr td pre b img svg math script style iframe form section article h1 textarea';
    const attributes = [
      '',
      ' href="javascript:x()"',
      ' href="https://a.example/"',
      ' src="https://a.example/p"',
      ' onload="x()" style="color:red" id="replies"',
    ];
    const tag = fc.constantFrom(...tags.split(' '));
    const piece = fc.oneof(
      fc.tuple(tag, fc.constantFrom(...attributes)).map(([name, attribute]) => `<${name}${attribute}>`),
      tag.map((name) => `</${name}>`),
      fc.constantFrom('words', '<!--', '-->', ']]>', '&lt;script&gt;', '"', '<'),
    );
    const property = fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
      // Cheerio parses as a browser does.
      const $ = load(
        `<section><article><div id="box">${fromHtml(pieces.join(''))}</div><i id="next">.</i></article></section>`,
      );
      expect(
        $('article')
          .children()
          .toArray()
          .map(({ attribs }) => attribs.id),
      ).toEqual(['box', 'next']);
      expect(
        $('#box').find('script, style, iframe, img, svg, form, [src], [onload], [style], [id]'),
      ).toHaveLength(0);
      for (const link of $('a')) expect(link.attribs.href).toMatch(/^https:/);
    });
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });

  it('keeps the words of HTML that is nested thousands deep', () => {
    expect(load(fromHtml(`${'<b>'.repeat(20_000)}deep`)).text()).toBe('deep');
  });

  it('finds code and addresses in plain text', () => {
    const $ = load(
      fromText('Run `a <b>` (see https://a.example/x_(y)).\n```sh\n  ls -l\n```\nDone: https://a.example/z.'),
    );
    expect($('p code').text()).toBe('a <b>');
    expect($('pre').text()).toBe('  ls -l');
    expect(
      $('a')
        .toArray()
        .map(({ attribs }) => attribs.href),
    ).toEqual(['https://a.example/x_(y)', 'https://a.example/z']);
  });

  it('keeps the indentation of a first line', () => {
    expect(load(fromText('Use:\n\n  key: 1\n  other: 2'))('p').last().text()).toBe('  key: 1\n  other: 2');
  });
});

describe('markup', () => {
  it('escapes values and drops the characters that XML forbids', () => {
    expect(markup`<a b="${'"\u0008\ud800'}">${'<&]]>😀'}</a>`.text).toBe(
      '<a b="&#34;">&#60;&#38;]]&#62;😀</a>',
    );
  });
});

describe('addresses', () => {
  it.each([
    '//a.example',
    '/\\a.example',
    '/.//a.example',
    '/\t/a.example',
    'https://a.example/',
    'javascript:x()',
    '',
  ])('never redirects to %j', (path) => expect(localPath(path)).toBeUndefined());

  it('leaves defaults out of the address of a search', () => {
    expect(searchPath({ q: 'C# & C++', forum: ['a', 'b'], solved: false, page: 1, limit: 10 })).toBe(
      '/search?q=C%23+%26+C%2B%2B&forum=a&forum=b',
    );
  });
});

describe("a form's fields", () => {
  const schema = z.object({
    name: z.string().optional(),
    delay: z.number().nullable().optional(),
    isOn: z.boolean().optional(),
    ids: z.array(z.int()).optional(),
  });

  it.each([
    ['name=12&delay=1.5', { name: '12', delay: 1.5 }],
    ['name=&delay=', { delay: null }],
    ['isOn=false&isOn=on', { isOn: true }],
    ['ids=1&ids=&ids=2', { ids: [1, 2] }],
    ['delay=soon&other=1&__proto__=1', { delay: 'soon' }],
  ])('reads %s', (query, input) => expect(readFields(schema, new URLSearchParams(query))).toEqual(input));
});

describe('wording', () => {
  it('counts replies by kind, the commonest first', () => {
    const kinds = ['other', 'thanks', 'me-too', 'other', 'me-too', 'thanks', 'me-too', 'bump'] as const;
    expect(countKinds(kinds.map((kind) => ({ kind })))).toBe('3 me-too, 2 thanks, 1 bump, 2 other');
  });

  it('shows the day that the forum gave', () => {
    expect(formatDay('2021-03-04T23:59:00')).toBe('4 Mar 2021');
    expect(formatDay('yesterday')).toBeUndefined();
  });

  it('never cuts a character in half', () => expect(shorten('ab😀c', 3)).toBe('ab…'));
});
