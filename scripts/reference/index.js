// Writes the API reference from the exports, their comments and the manual's samples. With --check, it only compares.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileOf, linkTo, pages, textOf, unshown } from './page.js';

const contents = pages.flatMap(({ entry, groups }) => [
  `## [${entry}](api/${fileOf(entry)})`,
  ...groups
    .filter(([, [{ isExported }]]) => isExported)
    .map(
      ([heading, items]) => `${heading}: ${items.map((item) => linkTo(item, 'api/')).join(', ')}.`,
    ),
]);
const opening = [
  '# API reference',
  'Each entry of the package has a page, which gives every export with its signature, its options and an example.\n' +
    'The methods of an agent are under `Agent`, and the operators of a chain under `Operators`.\n' +
    'To learn Pincer, begin with [the manual](README.md).',
];

const files = new Map([['docs/api.md', `${[...opening, ...contents].join('\n\n')}\n`]]);
for (const page of pages) files.set(`docs/api/${fileOf(page.entry)}`, await textOf(page));

for (const name of unshown) {
  console.error(`Show ${name} in a sample of the manual, or give it an @example.`);
  process.exitCode = 1;
}

if (process.argv.includes('--check')) {
  for (const [file, text] of files)
    if (!existsSync(file) || readFileSync(file, 'utf8') !== text) {
      console.error(`${file} is out of date. Run: npm run reference`);
      process.exitCode = 1;
    }
} else {
  rmSync('docs/api', { recursive: true, force: true });
  mkdirSync('docs/api');
  for (const [file, text] of files) writeFileSync(file, text);
}
