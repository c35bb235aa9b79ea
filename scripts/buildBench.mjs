// Bundles the speed benchmark beside the command, so that what it measures carries no TypeScript loader.
import { build } from 'esbuild';
import { bundling } from './bundling.mjs';

await build({
  ...bundling,
  entryPoints: ['bench/speed/main.ts', 'bench/speed/programs/*.ts'],
  outdir: 'dist',
  entryNames: 'bench-[name]',
  chunkNames: 'bench-[hash]',
});
