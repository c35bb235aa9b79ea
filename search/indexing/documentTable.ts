import type { Store } from '#store/store';
import { FIELDS, type Document } from './document';

type DocumentRow = [
  threadId: number,
  forumId: number,
  isPrivate: number,
  isSolved: number,
  answerCount: number,
  askedAt: number | null,
  answerProbability: number,
  solutionProbability: number,
  isOutdated: number,
  meaning: Buffer,
  terms: Buffer,
];

const DOCUMENTS = `
  SELECT thread_id, forum_id, is_private, is_solved, answer_count, asked_at,
    answer_probability, solution_probability, is_outdated, meaning, terms
  FROM json_each(?) JOIN search_documents ON thread_id = value JOIN search_contents USING (thread_id)`;

/** The indexed documents among these threads, whoever may see them. */
export function readDocuments(store: Store, threadIds: readonly number[]): Document[] {
  const rows = store.db.prepare(DOCUMENTS).raw().all(JSON.stringify(threadIds)) as DocumentRow[];
  return rows.map((row) => ({
    threadId: row[0],
    forumId: row[1],
    isPrivate: Boolean(row[2]),
    isSolved: Boolean(row[3]),
    answerCount: row[4],
    askedAt: row[5],
    answerProbability: row[6],
    solutionProbability: row[7],
    isOutdated: Boolean(row[8]),
    meaning: new Int8Array(row[9].buffer, row[9].byteOffset, row[9].length),
    ...unpackFields(row[10]),
  }));
}

export function writeDocument(store: Store, document: Document): void {
  const { threadId, forumId, isPrivate, isSolved, answerCount, askedAt } = document;
  store.run(
    'INSERT INTO search_documents VALUES (?, ?, ?, ?, ?, ?)',
    ...[threadId, forumId, Number(isPrivate), Number(isSolved), answerCount, askedAt],
  );
  store.run(
    'INSERT INTO search_contents VALUES (?, ?, ?, ?, ?, ?)',
    ...[threadId, document.answerProbability, document.solutionProbability, Number(document.isOutdated)],
    ...[document.meaning, packFields(document)],
  );
}

export function deleteDocument(store: Store, threadId: number): void {
  store.run('DELETE FROM search_documents WHERE thread_id = ?', threadId);
}

/** Each field's length, then its terms. */
function packFields(document: Document): Uint32Array {
  const packed = new Uint32Array(FIELDS.reduce((sum, field) => sum + 1 + document[field].length, 0));
  let at = 0;
  for (const field of FIELDS) {
    packed[at++] = document[field].length;
    packed.set(document[field], at);
    at += document[field].length;
  }
  return packed;
}

function unpackFields(bytes: Buffer): Pick<Document, (typeof FIELDS)[number]> {
  const packed = new Uint32Array(
    bytes.buffer,
    bytes.byteOffset,
    bytes.length / Uint32Array.BYTES_PER_ELEMENT,
  );
  let at = 0;
  const next = (): Uint32Array => packed.subarray(at + 1, (at += 1 + packed[at]!));
  return { title: next(), problem: next(), answers: next(), labels: next() };
}
