import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readBodyHtml } from '#crawler/read/body';
import { cleanHtml } from '#crawler/read/cleanHtml';
import { isElement } from '#crawler/read/dom';
import { parseHtml } from '#crawler/read/parse';
import { ROOT } from './pages';

describe("a post's text", () => {
  it.each([
    [
      'lines and paragraphs',
      '<p>One\n two</p><p>three<br>four</p><ul><li>a</li><li>b</li></ul>',
      'One two\n\nthree\nfour\n\na\nb',
    ],
    ['code with its indentation', 'Run<pre>if x:\n  y &lt; 1</pre>now', 'Run\nif x:\n  y < 1\nnow'],
    [
      'code without its heading',
      '<div class="codebox"><p>Code: <a href="#">Select all</a></p><code>a<br>\n&nbsp;b</code></div>',
      'a\n b',
    ],
    [
      'a labelled link',
      'See <a href="faq?sid=abcdef&amp;x=1">the notes</a>.',
      `See the notes (${ROOT}faq?x=1).`,
    ],
    [
      'a shortened address',
      '<a href="https://a.test/long/path/here">https://a.test/lo ... here</a>',
      'https://a.test/long/path/here',
    ],
    ['a mention', '<a href="/u/ann">@ann</a> thanks', '@ann thanks'],
    [
      'a list of links',
      [1, 2, 3, 4].map((n) => `<a href="https://a.test/${n}">n${n}</a>`).join(' '),
      'n1 (https://a.test/1) n2 (https://a.test/2) n3 (https://a.test/3) n4',
    ],
    [
      'a picture in a lightbox',
      '<a href="big.png"><img src="a.png"><div class="meta">a.png 40 KB</div></a>',
      '[image]',
    ],
    ['an emoji', 'Good <img class="emoji" alt="🙂" src="s.png">', 'Good 🙂'],
    [
      'a preview',
      '<aside class="onebox" data-onebox-src="https://a.test/"><h3>Their title</h3></aside>',
      'https://a.test/',
    ],
    ['a signature under a rule', 'Mine<br>_________________<br>My motto', 'Mine'],
    ['a note of editing', 'Mine<div class="lastEdited">Last edited by Bob</div><script>x()</script>', 'Mine'],
    ['a heading that only looks like a signature', '<div class="design-note sign-in">Kept</div>', 'Kept'],
  ])('has %s', (_, html, text) => expect(readBodyHtml(html, ROOT).text).toBe(text));

  it('keeps quotes apart, inner ones within the outer', () => {
    const html =
      '<blockquote><cite>Bob a écrit :</cite><blockquote><cite>Ann wrote:</cite>Why?</blockquote>Damp.</blockquote>Thanks';
    expect(readBodyHtml(html, ROOT)).toEqual({
      text: 'Thanks',
      quotes: [{ author: 'Bob', text: 'Why?\nDamp.' }],
      html: '<blockquote><cite>Bob</cite><blockquote><cite>Ann</cite>Why?</blockquote>Damp.</blockquote>Thanks',
    });
  });

  it('takes the line above a Markdown quote for its heading', () => {
    const { text, quotes } = readBodyHtml(
      '<p>@ann said in <a href="/post/1">Kettle</a>:</p>\n<blockquote><p>Why?</p></blockquote><p>Damp.</p>',
      ROOT,
    );
    expect([text, quotes]).toEqual(['Damp.', [{ author: 'ann', text: 'Why?' }]]);
  });
});

describe('cleanHtml', () => {
  it.each([
    ['<a href="javascript:alert(1)" onclick="x()">go</a>', 'go'],
    ['<a href=" jav&#x0A;ascript:x">go</a><img src="data:image/png;base64,AA">', 'go'],
    [
      '<a href="../a?b=1&c=2" target="_top">go</a>',
      '<a href="https://mend.test/a?b=1&amp;c=2" rel="nofollow ugc noreferrer">go</a>',
    ],
    [
      '<img src="//cdn.test/a.png" srcset="b.png" onerror="x()">',
      '<img src="https://cdn.test/a.png" alt="" />',
    ],
    [
      '<h1 id="main" style="position:fixed">Big</h1><style>p{}</style><svg><script>x()</script></svg><iframe src="/x"></iframe>',
      '<p>Big</p>',
    ],
    ['</div><b>open', '<strong>open</strong>'],
  ])('cleans %s', (html, cleaned) => expect(cleanHtml(html, ROOT)).toBe(cleaned));

  it('leaves only safe markup, which a second cleaning does not change', () => {
    const pieces = [
      'p',
      'span',
      'li',
      'td',
      'table',
      'h2',
      'a href="x"',
      'a href="javascript:x"',
      'img src=x onerror=y',
      'script',
      'textarea',
      'svg',
      'math',
      'pre',
      'blockquote',
      'form',
      'noscript',
      'xmp',
    ]
      .flatMap((tag) => [`<${tag}>`, `</${tag.split(' ')[0]}>`])
      .concat('text', '&lt;', '&', '<', '"', '<!--', '-->', '<br>');
    const soup = fc
      .array(fc.constantFrom(...pieces), { maxLength: 25, size: 'max' })
      .map((chosen) => chosen.join(''));
    const isSafe = (html: string) => {
      for (const cleaned of [cleanHtml(html, ROOT), readBodyHtml(html, ROOT).html!]) {
        expect(cleanHtml(cleaned, ROOT)).toBe(cleaned);
        for (const element of parseHtml(cleaned).elements) {
          expect(isElement(element) && !/^(?:svg|math|form|textarea)$/.test(element.name)).toBe(true);
          for (const [name, value] of Object.entries(element.attribs))
            expect(`${name}=${value}`).toMatch(/^(?:(?:href|src)=https:|rel=|alt=)/);
        }
      }
    };
    fc.assert(fc.property(soup, isSafe), { seed: 1, numRuns: 400 });
  });

  it('refuses deep nesting, but not many siblings', () => {
    expect(() => cleanHtml('<div>'.repeat(100_000), ROOT)).toThrow(
      expect.objectContaining({ code: 'too-large' }),
    );
    expect(cleanHtml('<p>a<br><img src=x>'.repeat(2000), ROOT)).toContain('<p>a<br />');
  });
});
