import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { judge, orderReplies } from '#core/judgment';
import { KINDS, type Thread } from '#core/thread';
import { loadClassifier } from '#ml/loadClassifier';
import { MODEL_NAMES, readModel } from '#ml/modelFile';
import { threadOf } from '../support/threads';
import { FIX, predict, printerThread, shipped, shippedBytes } from './support';

/** The position of the reply that the thread's page shows first. */
async function shownFirst(thread: Thread) {
  const replies = (await predict(thread)).map((prediction, at) => ({
    position: at + 1,
    judgment: judge({ prediction }),
  }));
  const { pinned, answers } = orderReplies(replies);
  return (pinned ?? answers[0])?.position;
}

const solved = printerThread(
  'bob: I have the same problem, did you ever find a solution?',
  'cy: Which version are you running? Can you post the log?',
  'ann: Bump, anyone?',
  `di: ${FIX}`,
  'ann: Thanks, that worked!',
);

describe('the shipped model', () => {
  it('finds the fix among the noise', async () => {
    const replies = await predict(solved);
    expect(replies.map(({ isAnswer }) => isAnswer)).toEqual([false, false, false, true, false]);
    expect(replies.map(({ kind }) => kind)).toEqual(['me-too', 'question', 'bump', 'solution', 'thanks']);
  });

  it('judges a reply by what follows it', async () => {
    const [worked] = await predict(printerThread(`di: ${FIX}`, 'ann: Thanks, that worked!'));
    const [failed] = await predict(
      printerThread(`di: ${FIX}`, "ann: I tried that, but it still doesn't work."),
    );
    expect(worked!.solution).toBeGreaterThan(0.5);
    expect(failed!.solution).toBeLessThan(0.2);
    expect(failed!.isAnswer).toBe(true);
  });

  it("puts the asker's own fix first, although it starts with thanks", async () => {
    const thread = printerThread(
      'bob: Have you tried another cable?',
      'ann: Thanks, it turned out to be the firewall. I allowed port 631 and now it prints.',
    );
    expect(await shownFirst(thread)).toBe(2);
  });

  it.each([
    ['kept apart', { text: 'Thanks, that worked!', quotes: [{ author: 'di', text: FIX }] }],
    ['marked with >', { text: `> ${FIX}\nThanks, that worked!` }],
    ['left in the text', { text: `di wrote: ${FIX}\nThanks, that worked!` }],
    ['only pointed to', { text: 'Thanks, that worked!', replyTo: 'p1' }],
  ])('credits the fix, not the thanks or a later guess, when the quote is %s', async (_, thanks) => {
    const thread = printerThread(`di: ${FIX}`, 'ed: Try reinstalling the driver, it may be too old.', {
      author: 'ann',
      ...thanks,
    });
    expect(await shownFirst(thread)).toBe(1);
    expect((await predict(thread))[2]!.isAnswer).toBe(false);
  });

  it.each([
    ['code', 'lpadmin -p office -v ipp://$PRINTER/ipp/print -E;\nsystemctl restart cups;'],
    ['a link', 'https://docs.example/printing/offline'],
    ['a named link', 'Fixing an offline printer (https://docs.example/printing/offline)'],
    ['a picture', '[image]'],
  ])('keeps a confirmed reply that is only %s', async (_, text) => {
    const [reply] = await predict(printerThread({ author: 'di', text }, 'ann: Thanks, that worked!'));
    expect(reply!.isAnswer).toBe(true);
  });

  it('never takes a reply with no words of its own for an answer', async () => {
    const replies = await predict(
      printerThread(`di: ${FIX}`, `ed: > ${FIX}`, { author: 'cy', text: ' ' }, 'ann: Thanks, that worked!'),
    );
    expect(replies.map(({ isAnswer }) => isAnswer)).toEqual([true, false, false, false]);
  });

  it('needs no authors', async () => {
    const anonymous = { ...solved, posts: solved.posts.map((post) => ({ ...post, author: '' })) };
    expect((await predict(anonymous)).map(({ isAnswer }) => isAnswer)).toEqual([
      false,
      false,
      false,
      true,
      false,
    ]);
  });

  it('reads the words around 100 kB of log', async () => {
    const log = Array.from(
      { length: 2000 },
      (_, line) => `[12:00:${line}] cupsd[411]: job_${line} state=held reason=0x1f`,
    ).join('\n');
    const replies = await predict(
      printerThread(`ann: Still the same error, here is my log:\n${log}\nAny ideas?`, `di: ${log}\n${FIX}`),
    );
    expect(replies.map(({ isAnswer }) => isAnswer)).toEqual([false, true]);
  });

  it('finds the one fix among 5,000 replies', async () => {
    const replies = Array.from({ length: 5000 }, (_, at) => `member${at}: Same problem here, any news?`);
    const thread = printerThread(...replies.with(3210, `di: ${FIX}`).with(3211, 'ann: Thanks, that worked!'));
    const predictions = await predict(thread);
    expect(predictions).toHaveLength(5000);
    expect(predictions.flatMap(({ isAnswer }, at) => (isAnswer ? at : []))).toEqual([3210]);
  });

  it('gives a thread the same predictions whatever is labelled beside it, and ignores given labels', async () => {
    const alone = await predict(solved);
    const mislabelled = {
      ...solved,
      posts: solved.posts.map((post) => ({ ...post, label: 'answer' as const, accepted: true })),
    };
    const together = await shipped.label([
      printerThread(`di: ${FIX.repeat(9)}`),
      printerThread(),
      mislabelled,
    ]);
    expect(together[1]!.replies).toEqual([]);
    together[2]!.replies.forEach(({ answer }, at) => expect(answer).toBeCloseTo(alone[at]!.answer, 3));
  });

  it('gives a sound prediction for each reply of any thread', async () => {
    const post = fc.record({
      id: fc.constantFrom('1', '2', '3'),
      author: fc.constantFrom('', 'ann', 'bob'),
      text: fc.oneof(
        fc.string({ unit: 'binary' }),
        fc.lorem({ mode: 'sentences' }),
        fc.constantFrom('constructor __proto__', FIX),
      ),
      createdAt: fc.constantFrom(undefined, '2020-01-01T00:00:00Z', '1999-01-01T00:00:00Z', 'soon'),
      replyTo: fc.constantFrom(undefined, '1', '2', '9'),
    });
    const check = fc.asyncProperty(
      fc.array(post, { minLength: 1, maxLength: 40, size: 'max' }),
      async (posts) => {
        const replies = await predict(threadOf('', posts));
        expect(replies).toHaveLength(posts.length - 1);
        for (const { answer, solution, kind } of replies) {
          expect(0 <= solution && solution <= answer && answer <= 1).toBe(true);
          expect(KINDS).toContain(kind);
        }
      },
    );
    await fc.assert(check, { seed: 1, numRuns: 40 });
  });

  it('weighs under 15 MB', () => {
    expect(shippedBytes.length).toBeLessThan(15e6);
  });
});

describe('other languages', () => {
  it.each([
    [
      'German',
      'Mein Drucker ist seit dem Update offline. Was kann ich tun?',
      'Gib dem Drucker im Router eine feste Adresse und füge ihn neu hinzu.',
      'Danke!',
    ],
    [
      'French',
      'Mon imprimante est hors ligne depuis la mise à jour. Que faire ?',
      'Il faut lui donner une adresse fixe dans le routeur.',
      'Merci !',
    ],
    [
      'Spanish',
      'Mi impresora no funciona desde la actualización. ¿Qué puedo hacer?',
      'Tienes que darle una dirección fija en el router.',
      '¡Gracias!',
    ],
    [
      'Russian',
      'После обновления принтер не в сети. Что делать?',
      'Задайте принтеру постоянный адрес в роутере.',
      'Спасибо!',
    ],
    [
      'Japanese',
      '更新してからプリンターがオフラインのままです。どうすればいいですか？',
      'ルーターで固定アドレスを設定して、追加し直してください。',
      'ありがとう！',
    ],
  ])('judges %s by thread signals', async (_, question, fix, thanks) => {
    const thread = threadOf('HP LaserJet M110', [`ann: ${question}`, `di: ${fix}`, `ann: ${thanks}`]);
    const [prediction] = await shipped.label([thread]);
    expect(prediction!.isEnglish).toBe(false);
    expect(prediction!.replies.map(({ isAnswer }) => isAnswer)).toEqual([true, false]);
    const reasons = await shipped.explain(thread, 1);
    expect(reasons.at(-1)!.text).toMatch(/not in English/);
    expect(reasons.filter(({ phrase }) => phrase)).toEqual([]);
  });

  it.each([
    ['terse', 'Printer offline. Help?', 'Restart router.'],
    [
      'mostly a log',
      'kernel: usb 1-1: device descriptor read/64, error -71',
      'echo -1 > /sys/module/usbcore/parameters/autosuspend',
    ],
    [
      'about a foreign message',
      'It says "Der Drucker ist nicht bereit" and I do not know what to do.',
      'That means it is not ready, so wait.',
    ],
  ])('takes English that is %s for English', async (_, question, reply) => {
    const [prediction] = await shipped.label([threadOf('Printer', [`ann: ${question}`, `di: ${reply}`])]);
    expect(prediction!.isEnglish).toBe(true);
  });
});

describe('explanations', () => {
  it('name phrases whose removal moves the prediction by just the stated effect', async () => {
    const text =
      'I had this last week. It turned out to be the firewall, so I allowed port 631. Does anyone know why?';
    const thread = printerThread(`bob: ${text}`);
    const [actual] = await predict(thread);
    const phrases = (await shipped.explain(thread, 1)).filter(({ phrase }) => phrase);
    expect(phrases.length).toBeGreaterThan(1);
    for (const { phrase, effect } of phrases) {
      expect(text).toContain(phrase);
      const [without] = await predict(printerThread(`bob: ${text.replace(phrase!, '')}`));
      expect(actual!.answer - without!.answer).toBeCloseTo(effect, 2);
    }
  });

  it('say that the asker wrote a reply, where that matters', async () => {
    const reasons = await shipped.explain(printerThread('ann: The address is set in the router.'), 1);
    expect(reasons.map(({ text }) => text)).toContain('That the asker wrote it points away from an answer.');
  });

  it.each([0, 6, -1])('are refused for post %i, which is no reply', async (index) => {
    await expect(shipped.explain(solved, index)).rejects.toMatchObject({ code: 'not-found' });
  });
});

it.each(MODEL_NAMES)('the %s model serves behind the same interface', async (name) => {
  const classifier = await loadClassifier((await readModel(name)).bytes);
  const [fix, thanks] = await predict(printerThread(`di: ${FIX}`, 'ann: Thanks for your help!'), classifier);
  expect([fix!.isAnswer, thanks!.isAnswer]).toEqual([true, false]);
  expect(await classifier.explain(solved, 5)).not.toEqual([]);
});
