// Threads with given labels, so that these tests hold whatever the model thinks.

const DAY_MS = 24 * 3600 * 1000;
const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();

function reply(id: string, author: string, kind: string, text: string, more = {}) {
  const label = kind === 'solution' || kind === 'attempt' ? 'answer' : 'non-answer';
  return { id, author, kind, label, text, createdAt: '2020-03-02T10:00:00Z', ...more };
}

function thread(forum: string, path: string, title: string, question: string, replies: object[], age = 2000) {
  const url = `https://${forum}/t/${path}`;
  const posts = [{ id: 'q', author: 'ana', text: question }, ...replies];
  return { url, forum, title, posts: posts.map((post) => ({ ...post, createdAt: daysAgo(age) })) };
}

export const FIX_COMMAND = 'lpadmin -p office -o usb-no-reattach-default=true';

export const printer = thread(
  'print.example',
  'spooler',
  'Printer stops with spooler error 0x80070057',
  'My printer stops after one page and the spooler shows error 0x80070057.',
  [
    reply('1', 'ben', 'me-too', 'Same here, on a zeppelin.'),
    reply('2', 'cleo', 'attempt', 'Try another cable between the printer and the computer.'),
    reply('3', 'dev', 'me-too', 'Me too.'),
    reply('4', 'eli', 'question', 'Which driver version do you have?'),
    reply('5', 'fay', 'solution', `With that driver the spooler needs this: ${FIX_COMMAND}`, {
      accepted: true,
      replyTo: '4',
      url: 'https://print.example/t/spooler#post-5',
      html: `<p>With that driver the spooler needs this:</p><pre><code>${FIX_COMMAND}</code></pre>`,
    }),
    reply('6', 'ana', 'thanks', 'Thanks fay, that worked and it prints again!', { replyTo: '5' }),
    reply('7', 'gus', 'me-too', 'I have this as well.'),
  ],
);

export const scanner = thread(
  'scan.example',
  'stripes',
  'Scanner on my printer leaves stripes',
  'Every scan from the printer has a grey stripe.',
  [reply('1', 'hal', 'solution', 'Wipe the narrow glass strip beside the scanner bed.')],
  3,
);

export const unanswered = thread(
  'print.example',
  'hum',
  'Printer hums at night',
  'Why does my printer hum?',
  [reply('1', 'ana', 'bump', 'Anyone?')],
);

const SPICES = 'anise basil caraway dill fennel ginger juniper mace nutmeg oregano paprika saffron'.split(
  ' ',
);

/** More than one page of results for "kettle", none a duplicate of another. */
export const kettles = SPICES.map((spice, index) =>
  thread(
    'kitchen.example',
    spice,
    `Kettle smells of ${spice} ${spice}seed`,
    `My kettle: ${spice}wort, ${spice}leaf.`,
    [reply('1', 'ida', 'attempt', `Boil ${spice}root and ${spice}bark ${index + 2} times.`)],
  ),
);

export const marathon = thread(
  'kitchen.example',
  'marathon',
  'Sourdough never rises',
  'My sourdough stays flat.\n'.repeat(40),
  Array.from({ length: 250 }, (_, index) =>
    index === 230
      ? reply('fix', 'jo', 'solution', 'Keep the sourdough starter warmer.', { replyTo: 'r199' })
      : reply(`r${index}`, `baker${index}`, 'me-too', `Flat loaf number ${index} here.`),
  ),
);

export const THREADS = [printer, scanner, unanswered, ...kettles, marathon];

export const MARKUP = `<script>window.ran=1</script><img src=x onerror="window.ran=1"> ]]> "'&amp;`;

/** Markup in every field that a forum controls, and a picture on another server. */
export function threadWithMarkup(pictureUrl: string) {
  return {
    url: 'https://odd.example/t/1?a="><script>window.ran=1</script>',
    forum: `odd ${MARKUP}`,
    title: `Gramophone ${MARKUP}`,
    category: MARKUP,
    tags: [MARKUP],
    posts: [
      { id: 'q', author: MARKUP, text: `My gramophone \u0008 shows ${MARKUP} javascript:window.ran=1` },
      reply('"><b id=1>', MARKUP, 'solution', `Wind the gramophone ${MARKUP}`, {
        quotes: [{ author: MARKUP, text: MARKUP }],
      }),
      reply('2', 'kim', 'attempt', 'Oil the spring', {
        html: `<p onclick="window.ran=1" style="background:url(${pictureUrl})">Oil the spring</p>
          <a href="javascript:window.ran=1">manual</a><script>window.ran=1</script>
          <iframe src="${pictureUrl}"></iframe><link rel="stylesheet" href="${pictureUrl}">
          <a href="https://odd.example/full"><img src="${pictureUrl}" alt="The spring" onload="window.ran=1"></a>`,
      }),
    ],
  };
}
