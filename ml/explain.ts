import { UnburyError } from '#core/errors';
import type { Thread } from '#core/thread';
import { scoreInBatches } from './batches';
import type { Reason } from './classifier';
import { range, sigmoid } from './numbers';
import { readThread, type Scorers } from './openModel';
import { haveSameAuthor, isByAsker, type Passage, type PassagePost } from './passage';
import { tokenise } from './text/tokens';

/** The passage with one thing taken away. What that does to the probability is the thing's effect. */
interface Change {
  passage: Passage;
  describe(raises: boolean): string;
  phrase?: string;
}

const MOST_REASONS = 5;
const LEAST_EFFECT = 0.005;
/** Of a long reply, the model reads the start and the end, so only phrases there are tried. */
const FIRST_PHRASES = 10;
const LAST_PHRASES = 5;
const PHRASE = /\S(?:\S*[^\s.,;:?!][ \t]+){0,11}\S*/g;

const verdictOn = (raises: boolean): string =>
  raises ? 'points to an answer' : 'points away from an answer';

/** Runs the model again without each phrase and each thread signal in turn, so every reason is true of it. */
export async function explain(scorers: Scorers, thread: Thread, postIndex: number): Promise<Reason[]> {
  const { passages, isEnglish } = readThread(thread);
  const isTheReply = (post: PassagePost): boolean => post.isJudged && post.position === postIndex;
  const passage = passages.find((posts) => posts.some(isTheReply));
  if (!passage)
    throw new UnburyError(
      'not-found',
      `Post ${postIndex} is not a reply of this thread; choose one after the question.`,
    );
  const index = passage.findIndex(isTheReply);
  if (!passage[index]!.text.trim())
    return [{ text: 'It has no words of its own, so it cannot be an answer.', effect: -1 }];
  const changes = [
    ...(isEnglish ? phraseChanges(passage, index, thread.posts[postIndex]!.text) : []),
    ...signalChanges(passage, index),
  ];
  const variants = [passage, ...changes.map((change) => change.passage)];
  const scores = await scoreInBatches(isEnglish ? scorers.english : scorers.other, variants);
  const [actual = 0, ...changed] = variants.map((variant, at) =>
    sigmoid(scores[at]![variant.findIndex(isTheReply)]!.answer),
  );
  const reasons = changes
    .map((change, at): Reason => {
      const effect = actual - changed[at]!;
      return { text: change.describe(effect > 0), phrase: change.phrase, effect };
    })
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
    // Where the model is sure, nothing moves it far, and the strongest reason still says the most.
    .filter(({ effect }, rank) => Math.abs(effect) >= LEAST_EFFECT || (rank === 0 && effect !== 0))
    .slice(0, MOST_REASONS);
  return isEnglish
    ? reasons
    : [...reasons, { text: 'The thread is not in English, so its words were not read.', effect: 0 }];
}

function phraseChanges(passage: Passage, index: number, original: string): Change[] {
  const post = passage[index]!;
  const withText = (text: string): Passage => passage.with(index, { ...post, text, tokens: tokenise(text) });
  const phrases = [...post.text.matchAll(PHRASE)].filter(
    ([phrase]) => /\p{L}/u.test(phrase) && original.includes(phrase),
  );
  return phrases
    .filter((_, at) => at < FIRST_PHRASES || at >= phrases.length - LAST_PHRASES)
    .map(({ 0: phrase, index: start }) => ({
      passage: withText(post.text.slice(0, start) + post.text.slice(start + phrase.length)),
      describe: (raises) =>
        `“${phrase.length > 90 ? `${phrase.slice(0, 90)}…` : phrase}” ${verdictOn(raises)}.`,
      phrase,
    }));
}

function signalChanges(passage: Passage, index: number): Change[] {
  const post = passage[index]!;
  const changes: Change[] = [];
  const add = (subject: string, changed: Passage): number =>
    changes.push({ passage: changed, describe: (raises) => `${subject} ${verdictOn(raises)}.` });
  const byAuthor = (author: string): Passage => passage.with(index, { ...post, author });
  const asker = passage[0]!.author;
  // No forum has such a name, so it is nobody else in the thread.
  const stranger = '\0';

  if (isByAsker(passage, post)) add('That the asker wrote it', byAuthor(stranger));
  else if (asker && post.author) {
    add('That someone other than the asker wrote it', byAuthor(asker));
    if (passage.slice(0, index).some((earlier) => haveSameAuthor(earlier, post)))
      add('That its writer has replied before', byAuthor(stranger));
  }
  const response = range(passage.length).find((at) => at > index && isByAsker(passage, passage[at]));
  if (response !== undefined) add('What the asker wrote next', passage.toSpliced(response, 1));
  if (index + 1 < passage.length && response !== index + 1)
    add('The reply after it', passage.toSpliced(index + 1, 1));
  if (index > 1) add('That it comes after other replies', passage.toSpliced(1, index - 1));
  return changes;
}
