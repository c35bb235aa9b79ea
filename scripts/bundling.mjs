import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * Node takes longer to find a library's many files than to run them, and every thread pays for that again. So these,
 * which are plain JavaScript and read no files of their own, are copied into the bundle. The rest stay in `node_modules`.
 */
const BUNDLED = [
  'cheerio',
  'chrono-node',
  'cli-progress',
  'commander',
  'css-select',
  'domhandler',
  'domutils',
  'encoding-sniffer',
  'entities',
  'fastest-levenshtein',
  'gunzip-maybe',
  'htmlparser2',
  'ipaddr.js',
  'lru-cache',
  'meilisearch',
  'p-limit',
  'proxy-from-env',
  'rate-limiter-flexible',
  'robots-parser',
  'stemmer',
  'stopword',
  'undici',
  'which',
  'zod',
];

const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** Zod's messages in other languages are half of its size. */
const englishZod = {
  name: 'english-zod',
  setup(build) {
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

/** @type {import('esbuild').BuildOptions} */
export const bundling = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  external: Object.keys({ ...dependencies, ...devDependencies }).filter((name) => !BUNDLED.includes(name)),
  platform: 'node',
  format: 'esm',
  target: 'node20',
  // Libraries in CommonJS ask for Node's own modules with `require`.
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  plugins: [englishZod],
  logLevel: 'warning',
};
