// Learns the payoffs of paintball's adaptive team, and writes examples/paintball/learned.ts.
// Build before and after. It takes about three minutes.
import { writeFileSync } from 'node:fs';
import { savePayoffModel } from 'pincer/strategy';
import { practise, recipe } from '../dist/examples/paintball/practice.js';

const MATCHES = 16_000;

writeFileSync(
  new URL('../examples/paintball/learned.ts', import.meta.url),
  `// Written by scripts/paintball-payoffs.js, from ${MATCHES} matches. Do not edit it.\n` +
    `export const RECIPE = '${recipe()}';\n\n` +
    `export const learned: string =\n  '${savePayoffModel(practise(MATCHES))}';\n`,
);
