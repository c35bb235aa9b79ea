// Bundles the timed benchmarks beside the command, so that what they measure carries no TypeScript loader.
import { build } from 'esbuild';
import { bundling } from './bundling.mjs';

await build({
  ...bundling,
  entryPoints: ['bench/speed/main.ts', 'bench/pages.ts', 'bench/speed/programs/*.ts'],
  outdir: 'dist',
  entryNames: 'bench-[name]',
  chunkNames: 'bench-[hash]',
});
