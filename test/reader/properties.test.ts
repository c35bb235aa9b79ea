import { readdirSync } from 'node:fs';
import { escapeUTF8 } from 'entities';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cleanHtml } from '#crawler/read/cleanHtml';
import { readSavedPage } from '#crawler/read/savedPage';
import { fixture, NOW, ROOT } from './pages';

const extract = (body: string) => readSavedPage({ url: `${ROOT}talk/12`, body, fetchedAt: NOW });

it('reads back any posts from a theme with any class names', () => {
  const word = fc.constantFrom(
    ...'the kettle trips a fuse when <b> x<y & "dry" &amp; naïve 日本語 ]]>'.split(' '),
  );
  const post = fc.record({
    author: fc.stringMatching(/^[A-Z][a-z]{3,8}\d$/),
    text: fc.array(word, { minLength: 8, maxLength: 60, size: 'max' }).map((words) => words.join(' ')),
  });
  const posts = fc.uniqueArray(post, { minLength: 2, maxLength: 8, selector: ({ text }) => text });
  const classes = fc.uniqueArray(fc.stringMatching(/^x[a-f]{4}$/), { minLength: 3, maxLength: 3 });
  const readsBack = (written, [box, byline, body]: string[], tag: string) => {
    const boxes = written.map(
      ({ author, text }, at) =>
        `<${tag} class="${box}"><p class="${byline}"><a href="/people/${author}">${author}</a> <span>${at + 1} March 2024 14:30</span></p><div class="${body}">${escapeUTF8(text)}</div></${tag}>`,
    );
    const thread = extract(
      `<html lang="en"><title>Kettle</title><h1>Kettle</h1><div>${boxes.join('')}</div>`,
    );
    expect(thread.posts.map(({ author, text }) => ({ author, text }))).toEqual(written);
  };
  fc.assert(fc.property(posts, classes, fc.constantFrom('div', 'article', 'section'), readsBack), {
    seed: 1,
    numRuns: 150,
  });
});

it('gives distinct ids and clean HTML for an engine’s page with any part lost or repeated', () => {
  const pages = readdirSync(new URL('fixtures', import.meta.url))
    .filter((name) => name.endsWith('.thread.html'))
    .map((name) => fixture(name.replace('.html', '')));
  const isSound = (page: string, until: number, from: number) => {
    const { posts, url } = extract(
      page.slice(0, (until * page.length) / 1000) + page.slice((from * page.length) / 1000),
    );
    expect(new Set(posts.map(({ id }) => id)).size).toBe(posts.length);
    for (const { html } of posts) if (html) expect(cleanHtml(html, url)).toBe(html);
  };
  fc.assert(fc.property(fc.constantFrom(...pages), fc.nat(1000), fc.nat(1000), isSound), {
    seed: 1,
    numRuns: 400,
  });
});
