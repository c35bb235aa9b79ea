import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const LIBRARY_FOLDERS = ['services', 'workers', 'search', 'crawler', 'ml', 'store', 'core'];

/** What each folder may import. Next bundles a copy of what it imports, so the site takes only types from `services`. */
const MAY_IMPORT = {
  'apps/cli': LIBRARY_FOLDERS,
  'apps/web': ['core'],
  services: ['workers', 'search', 'crawler', 'ml', 'store', 'core'],
  workers: ['search', 'crawler', 'ml', 'store', 'core'],
  search: ['store', 'ml', 'core'],
  crawler: ['core'],
  ml: ['core'],
  store: ['core'],
  core: [],
};

const importDirection = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  files: [`${folder}/**/*.{ts,tsx}`],
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [
          ...LIBRARY_FOLDERS.filter((other) => other !== folder && !allowed.includes(other)).map((other) => ({
            regex: `^#${other}/`,
            allowTypeImports: folder === 'apps/web' && other === 'services',
            message: `${folder} may import only: ${allowed.join(', ') || 'nothing'}.`,
          })),
          {
            regex: `^(\\.\\./)+(${[...LIBRARY_FOLDERS, 'apps', 'bench', 'test'].join('|')})/`,
            message: 'Name another top-level folder by its alias, such as #core/thread.',
          },
        ],
      },
    ],
  },
}));

export default defineConfig(
  { ignores: ['dist', '.tools', 'unbury-data', '**/.next', '**/next-env.d.ts', 'test/**/fixtures'] },
  js.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked, tseslint.configs.stylisticTypeChecked],
    languageOptions: {
      parserOptions: {
        project: ['tsconfig.json', 'test/tsconfig.json'],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      '@typescript-eslint/prefer-nullish-coalescing': ['error', { ignorePrimitives: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  importDirection,
  {
    // Tests carry no type annotations, so values in them may be `any`.
    files: ['test/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-unsafe-argument': 'off',
      '@typescript-eslint/no-unsafe-assignment': 'off',
      '@typescript-eslint/no-unsafe-call': 'off',
      '@typescript-eslint/no-unsafe-member-access': 'off',
      '@typescript-eslint/no-unsafe-return': 'off',
    },
  },
);
