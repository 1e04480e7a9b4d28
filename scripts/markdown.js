// Reads the manual's pages: their headings, samples and links.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import GithubSlugger from 'github-slugger';
import { marked } from 'marked';

/** Each page of the package in the folder `root`, by its path from there. */
export const pagesIn = (root) => [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(root, 'docs'), { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .map((file) => posix.join('docs', file.replaceAll(sep, '/')))
    .sort(),
];

/** A page's sections, each from one heading to the next. */
export function sectionsOf(file) {
  const slugger = new GithubSlugger();
  const sections = [];
  for (const token of marked.lexer(readFileSync(file, 'utf8'))) {
    if (token.type === 'heading') {
      const anchor = slugger.slug(token.text);
      sections.push({ title: token.text, anchor, prose: '', samples: [], links: [] });
    }
    const section = sections.at(-1);
    if (token.type === 'code') section.samples.push({ language: token.lang, code: token.text });
    else section.prose += token.raw;
    marked.walkTokens([token], ({ href }) => href && section.links.push(href));
  }
  return sections;
}
