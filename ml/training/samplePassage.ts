import { passagesOf, type Passage } from '../passage';

const POSTS = [
  ['ann', 'My kettle switches off before the water boils. It is two years old. What could it be?'],
  ['bob', 'Same here, mine started doing it last week :('],
  [
    'cy',
    'Limescale on the sensor does that. Boil 500 ml of vinegar in it, see https://kettles.example/descale',
  ],
  ['ann', 'Thanks, the vinegar worked! It boils properly again.'],
] as const;

/** Each model file records TensorFlow.js's output for this thread, so that ONNX can be held to it anywhere. */
export function samplePassage(): Passage {
  const posts = POSTS.map(([author, text], at) => ({
    id: String(at),
    author,
    text,
    createdAt: `2024-03-0${at + 1}T09:00:00Z`,
  }));
  return passagesOf({
    url: 'https://forum.example/kettle',
    forum: 'forum.example',
    title: 'Kettle stops early',
    posts,
  })[0]!;
}
