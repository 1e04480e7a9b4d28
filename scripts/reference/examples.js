// Finds where the manual's samples use each export. The samples are tested, so the examples stay true.
import ts from 'typescript';
import { pagesIn, sectionsOf } from '../markdown.js';

/** An excerpt grows from a use to what surrounds it, while it has no more lines than this. */
const LINES = 8;

const lineCount = (text) => text.split('\n').length;

function excerptOf(use) {
  const isWhole = (node) => ts.isStatement(node) || ts.isCallExpression(node);
  let excerpt = ts.findAncestor(use, isWhole);
  for (let node = excerpt.parent; !ts.isSourceFile(node); node = node.parent) {
    if (lineCount(node.getText()) > LINES) break;
    if (isWhole(node) && !ts.isBlock(node)) excerpt = node;
  }
  const before = excerpt.getSourceFile().text.slice(0, excerpt.getStart());
  const [indent] = /^ */.exec(before.slice(before.lastIndexOf('\n') + 1));
  return excerpt.getText().replaceAll(`\n${indent}`, '\n');
}

/** The first use of each name that a sample imports, by `entry:name`. */
function usesIn(code) {
  const file = ts.createSourceFile('sample.ts', code, ts.ScriptTarget.Latest, true);
  const imported = new Map(
    file.statements
      .filter(ts.isImportDeclaration)
      .flatMap(({ importClause, moduleSpecifier }) =>
        (importClause?.namedBindings?.elements ?? []).map(({ name, propertyName = name }) => [
          name.text,
          `${moduleSpecifier.text}:${propertyName.text}`,
        ]),
      ),
  );
  const uses = new Map();
  const visit = (node) => {
    if (ts.isImportDeclaration(node)) return;
    const isLabel = node.parent?.name === node && !ts.isShorthandPropertyAssignment(node.parent);
    const key = ts.isIdentifier(node) && !isLabel && imported.get(node.text);
    if (key && !uses.has(key)) uses.set(key, excerptOf(node));
    ts.forEachChild(node, visit);
  };
  visit(file);
  return uses;
}

const shown = pagesIn('.')
  .filter((page) => page.startsWith('docs/') && !page.startsWith('docs/api'))
  .flatMap((page) => {
    const sections = sectionsOf(page);
    const prose = sections.map((section) => section.prose).join('');
    return sections.flatMap((section) =>
      section.samples
        .filter(({ language }) => language === 'ts' || language === 'js')
        .map(({ code }) => ({
          page,
          title: sections[0].title,
          prose,
          section,
          uses: usesIn(code),
        })),
    );
  });

/** The excerpt that shows an export, from the section that says most about it. */
export function exampleOf({ entry, name }) {
  const key = `${entry}:${name}`;
  const mentions = (text) => text.split(new RegExp(`\`${name}\\b`)).length - 1;
  const score = ({ section, prose }) => 2 * mentions(section.prose) + mentions(prose);
  const [best] = shown.filter(({ uses }) => uses.has(key)).sort((a, b) => score(b) - score(a));
  return best && { ...best, code: best.uses.get(key) };
}
