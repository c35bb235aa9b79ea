/** What a user would write instead: FTS5 over whole threads, any word, BM25 with a title weight of 3, Porter stems. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import stopword from 'stopword';
import { FORMS } from '../search/judgedSets';
import { cached, largeCorpus, postsOf } from './largeFolder';
import { afterRow } from './processes';
import { judgedQueries, type Query } from './queries';
import type { Options } from './report';

const SCHEMA = `
  CREATE TABLE threads (id INTEGER PRIMARY KEY, url TEXT);
  CREATE VIRTUAL TABLE texts USING fts5(title, body, content = '', tokenize = porter);`;
const SEARCH = `
  SELECT url FROM (SELECT rowid AS id, bm25(texts, 3, 1) AS score FROM texts WHERE texts MATCH ? ORDER BY score LIMIT 10)
  JOIN threads USING (id) ORDER BY score`;

export interface FtsPeer {
  /** The addresses of the ten best threads. */
  search: (query: string) => string[];
  /** Its results for the judged queries, in their order. They never change and take minutes, so they are kept. */
  judged: Record<keyof Query, string[][]>;
}

export async function openFtsPeer(options: Options): Promise<FtsPeer> {
  const folder = await cached(`fts5-${postsOf(options)}`, [SCHEMA, SEARCH], async (made) => {
    const db = new Database(join(made, 'peer.db'));
    await fill(db, options);
    const [search, queries] = [searchOf(db), await judgedQueries()];
    const judged = FORMS.map((form) => [form, queries.map((query) => search(query[form]))]);
    writeFileSync(join(made, 'judged.json'), JSON.stringify(Object.fromEntries(judged)));
    db.close();
  });
  const db = new Database(join(folder, 'peer.db'), { readonly: true });
  afterRow(() => db.close());
  const judged = JSON.parse(readFileSync(join(folder, 'judged.json'), 'utf8')) as FtsPeer['judged'];
  return { search: searchOf(db), judged };
}

async function fill(db: Database.Database, options: Options): Promise<void> {
  db.exec(`${SCHEMA} BEGIN`);
  const addThread = db.prepare('INSERT INTO threads (url) VALUES (?)');
  const addText = db.prepare('INSERT INTO texts (rowid, title, body) VALUES (?, ?, ?)');
  for await (const { url, title, posts } of largeCorpus(options))
    addText.run(addThread.run(url).lastInsertRowid, title, posts.map(({ text }) => text).join('\n'));
  db.exec("INSERT INTO texts (texts) VALUES ('optimize'); COMMIT");
}

/** Stop words and repeats are dropped, which makes it several times quicker. */
function searchOf(db: Database.Database): FtsPeer['search'] {
  const statement = db.prepare<[string], string>(SEARCH).pluck();
  return (query) => {
    const words = stopword.removeStopwords([...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))]);
    return words.length > 0 ? statement.all(words.map((word) => `"${word}"`).join(' OR ')) : [];
  };
}
