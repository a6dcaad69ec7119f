import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const webgpu = Object.fromEntries(
  ['GPUBufferUsage', 'GPUMapMode', 'GPUTextureUsage', 'Deno'].map((name) => [name, 'readonly']));

export default typescript.config(
  {ignores: ['dist']},
  js.configs.recommended,
  {
    languageOptions: {globals: {...globals.browser, ...globals.node, ...webgpu}},
    rules: {'eqeqeq': 'error', 'max-len': ['error', 130], 'prefer-const': 'error'},
  },
  {
    files: ['src/**/*.ts'],
    extends: typescript.configs.recommendedTypeChecked,
    languageOptions: {parserOptions: {projectService: true}},
  },
);
