// Writes docs/api.md from the exports of each entry and their comments. With --check, it only compares.
import { readFileSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import ts from 'typescript';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
const entries = Object.entries(options.paths).filter(([name]) => !name.includes('*'));
const program = ts.createProgram(
  entries.map(([, [file]]) => file),
  options,
);
const checker = program.getTypeChecker();

const line = (text) => text.replace(/\s+/g, ' ').trim();
const summary = (symbol) =>
  line(
    ts.displayPartsToString(symbol.getDocumentationComment(checker)).split(/(?<=\.)\s/)[0],
  ).replace(/\{@link (\w+) ?\}/g, '`$1`');
const original = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** A name, with its parameters if it can be called. */
function usage(name, symbol) {
  const signature = checker.getTypeOfSymbol(symbol).getCallSignatures()[0];
  const parameter = ({ name, valueDeclaration: node }) =>
    `${node?.dotDotDotToken ? '...' : ''}${name.startsWith('__') ? 'options' : name}${node?.questionToken || node?.initializer ? '?' : ''}`;
  return signature ? `${name}(${signature.parameters.map(parameter).join(', ')})` : name;
}

function isPublic(member) {
  const [node] = member.declarations ?? [];
  if (!node || /^[#$_]/.test(member.name) || node.getSourceFile().isDeclarationFile) return false;
  const hidden =
    ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return !hidden && !member.getJsDocTags().some(({ name }) => name === 'internal');
}

function membersOf(symbol) {
  if (symbol.flags & ts.SymbolFlags.ValueModule)
    return checker.getExportsOfModule(symbol).filter(({ valueDeclaration }) => valueDeclaration);
  if (!(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) return [];
  return checker.getDeclaredTypeOfSymbol(symbol).getProperties().filter(isPublic);
}

function item(exported) {
  const symbol = original(exported);
  const source = relative('docs', symbol.declarations[0].getSourceFile().fileName).replaceAll(
    '\\',
    '/',
  );
  const members = membersOf(symbol).map((member) => `\`${usage(member.name, member)}\``);
  const has = members.length > 0 ? `Has ${members.join(', ')}.` : '';
  return line(`- [\`${usage(exported.name, symbol)}\`](${source}) ${summary(symbol)} ${has}`);
}

const sections = entries.map(([name, [file]]) => {
  const exports = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(file)),
  );
  // Functions, which start in lower case, come before types.
  const key = (symbol) => `${/^[a-z]/.test(symbol.name) ? 0 : 1}${symbol.name}`;
  const items = exports.toSorted((a, b) => (key(a) < key(b) ? -1 : 1)).map(item);
  return `## \`${name}\`\n\n${items.join('\n')}\n`;
});
const page = [
  '# API reference\n',
  '`npm run reference` builds this page from the source. Each name links to its full comment and types.\n',
  ...sections,
].join('\n');

if (!process.argv.includes('--check')) writeFileSync('docs/api.md', page);
else if (readFileSync('docs/api.md', 'utf8') !== page) {
  console.error('docs/api.md is out of date. Run: npm run reference');
  process.exitCode = 1;
}
