import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['build*/', 'dist/'] },
    js.configs.recommended,
    {
        rules: {
            curly: ['error', 'multi-line'],
            eqeqeq: ['error', 'always', { null: 'ignore' }],
            'no-eval': 'error',
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
        },
    },
    {
        files: ['java-viewer/page/*.js'],
        languageOptions: { globals: { ...globals.browser, uPlot: 'readonly' } },
        rules: {
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
                    property,
                    message: 'Thread, class and method names are untrusted text. Build nodes with dom.js.',
                })),
            ],
        },
    },
    {
        // Tests run in Node and hand functions to the browser.
        files: ['tests/**/*.js'],
        languageOptions: { globals: { ...globals.node, ...globals.browser } },
    },
];
