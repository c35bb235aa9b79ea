// Retrains the models in ml/weights from the evaluation data: those named, or all five.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const named = process.argv.slice(2);
const files = ['train', 'unlabelled'].map((part) => `../shared/data/answers/helpforums.${part}.jsonl.gz`);

for (const model of named.length > 0 ? named : ['thread', 'rnn', 'lstm', 'logistic', 'svm']) {
  const args = ['dist/unbury.js', 'train', ...files, '--model', model, '--out', `ml/weights/${model}.model`];
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
