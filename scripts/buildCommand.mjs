// Bundles the command and its worker threads into `dist`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundling, root } from './bundling.mjs';

const { metafile } = await build({
  ...bundling,
  entryPoints: {
    unbury: 'apps/cli/main.ts',
    jobThread: 'workers/jobThread.ts',
    pipelineThread: 'workers/pipelineThread.ts',
    searchThread: 'search/searchThread.ts',
  },
  outdir: 'dist',
  metafile: true,
});

// A copy of a library has to carry its licence.
const folders = Object.keys(metafile.inputs).flatMap(
  (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const read = (file) => readFileSync(join(root, folder, file), 'utf8');
  const { name, version, license = '' } = JSON.parse(read('package.json'));
  const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`==== ${name} ${version} ${license}`, ...files.map(read)].join('\n\n');
});
writeFileSync(join(root, 'dist/LICENSES.txt'), notices.join('\n\n'));
