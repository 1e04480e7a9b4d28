// The reference's page for one entry.
import GithubSlugger from 'github-slugger';
import { format } from 'prettier';
import ts from 'typescript';
import { exampleOf } from './examples.js';
import { checker, entries, membersOf, overloadsOf, typesIn } from './exports.js';
import { declarationOf, memberOf } from './signatures.js';

export const fileOf = (entry) => `${entry.split('/').at(-1)}.md`;

const isType = ({ flags }) => flags & ts.SymbolFlags.Type;
const isFunction = ({ symbol }) => !isType(symbol) && overloadsOf(symbol).length > 0;

/** The members that are listed under an item. Those of a constant are listed only if its type has no name. */
function ownMembersOf({ symbol }) {
  if (isType(symbol)) {
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    return type.isUnion() ? [] : membersOf(type);
  }
  return symbol.valueDeclaration.type ? [] : membersOf(checker.getTypeOfSymbol(symbol));
}

/** The declarations that an item's text is made from. */
const declarationsOf = (item) => [
  ...(isFunction(item) ? overloadsOf(item.symbol).map(({ declaration }) => declaration) : []),
  ...item.symbol.declarations.filter(ts.isTypeAliasDeclaration),
  ...ownMembersOf(item).flatMap(({ declarations }) => declarations),
];

const typesOf = (item) =>
  declarationsOf(item).reduce((found, node) => typesIn(node, found), new Set());

const everyExport = entries.flatMap(({ exports }) => exports);

/** Where each symbol is described: under the first entry that exports it, or else names it. */
const homes = new Map();
for (const item of everyExport) if (!homes.has(item.symbol)) homes.set(item.symbol, item);

/** The types that are not exported but that an entry's items name, if a comment explains them. */
function innerTypesOf(entry, items) {
  const inner = [];
  const explained = (symbol) => symbol.getDocumentationComment(checker).length > 0;
  for (const symbol of items.flatMap((item) => [...typesOf(item)])) {
    const item = { entry, name: symbol.name, symbol };
    if (homes.has(symbol) || ![symbol, ...ownMembersOf(item)].some(explained)) continue;
    homes.set(symbol, item);
    inner.push(item);
  }
  return inner.sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

/** Each entry's items under their headings, each with the anchor of its own heading. */
export const pages = entries.map(({ entry, exports }) => {
  const groups = [
    ['Functions and values', exports.filter(({ isValue }) => isValue)],
    ['Types', exports.filter(({ isValue }) => !isValue)],
    ['Types that are not exported', innerTypesOf(entry, exports)],
  ].filter(([, items]) => items.length > 0);
  const slugger = new GithubSlugger();
  slugger.slug(entry);
  for (const [heading, items] of groups) {
    slugger.slug(heading);
    for (const item of items) item.anchor = slugger.slug(item.name);
  }
  return { entry, groups };
});

export const linkTo = ({ entry, name, anchor }, folder = '') =>
  `[\`${name}\`](${folder}${fileOf(entry)}#${anchor})`;

/** The item that lists each member in full: the export that declares it, or else the first item that has it. */
const owners = new Map();
const ownerOf = ({ declarations: [node] }) => owners.get(node);
const declares = (item, node) => item.isExported && item.symbol.declarations.includes(node.parent);
for (const item of homes.values())
  for (const [node] of ownMembersOf(item).map(({ declarations }) => declarations))
    if (!owners.has(node) || declares(item, node)) owners.set(node, item);

const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
const block = (text) => `\`\`\`ts\n${text.trim()}\n\`\`\``;
const list = (words) => new Intl.ListFormat('en-GB').format(words);
const commentOf = (symbol) =>
  ts
    .displayPartsToString(symbol.getDocumentationComment(checker))
    .replace(/\{@link ([\w.]+) ?\}/g, '`$1`');
const writtenExamplesOf = (symbol) =>
  symbol
    .getJsDocTags(checker)
    .filter(({ name }) => name === 'example')
    .map(({ text }) => ts.displayPartsToString(text));

function memberLine(member) {
  const examples = writtenExamplesOf(member).map((text) => `For example, ${code(text)}.`);
  const words = [`- ${memberOf(member).map(code).join(', or ')}`, commentOf(member), ...examples];
  return words.join(' ').replace(/\s+/g, ' ').trim();
}

/** The members of a function's last parameter, if that is an object of options. */
function optionsOf(item) {
  const parameters = overloadsOf(item.symbol).flatMap(({ declaration }) => declaration.parameters);
  const options = parameters.findLast(({ name }) => (name.text ?? 'options') === 'options');
  if (!options) return [];
  const type = checker.getNonNullableType(checker.getTypeAtLocation(options));
  return membersOf(checker.getBaseConstraintOfType(type) ?? type);
}

const functions = [...homes.values()].filter((item) => item.isValue && isFunction(item));
const namedTypes = new Map([...homes.values()].map((item) => [item, typesOf(item)]));

/** The items, and by default the functions, whose declarations name a type. */
const usersOf = (type, items = functions) =>
  items.filter((item) => item !== type && namedTypes.get(item).has(type.symbol));

function memberParagraphs(item) {
  if (isFunction(item)) {
    const options = optionsOf(item);
    if (options.length > 0) return ['Its options are:', options.map(memberLine).join('\n')];
  }
  const members = ownMembersOf(item);
  const names = (symbols) => symbols.map(({ name }) => name).join();
  const taker =
    members[0] && usersOf(item).find((each) => names(optionsOf(each)) === names(members));
  if (taker) return [`Its members are listed under ${linkTo(taker)}.`];
  const ownedBy = (owner) => members.filter((member) => ownerOf(member) === owner);
  const others = [...new Set(members.map(ownerOf))].filter((owner) => owner !== item);
  return [
    ownedBy(item).map(memberLine).join('\n'),
    ...others.map(
      (owner) =>
        `It has ${list(ownedBy(owner).map(({ name }) => code(name)))} as ${linkTo(owner)} does.`,
    ),
  ];
}

/** The values for which the pages that were made have no example. */
export const unshown = [];

function exampleParagraphs(item) {
  const written = writtenExamplesOf(item.symbol).map(block);
  const found = everyExport
    .filter(({ symbol }) => symbol === item.symbol)
    .map(exampleOf)
    .find(Boolean);
  if (found) {
    const source = `[${found.title}](../${found.page.slice('docs/'.length)}#${found.section.anchor})`;
    if (written.length > 0) return ['For example:', ...written, `${source} has a whole program.`];
    return [`For example, from ${source}:`, block(found.code)];
  }
  if (written.length > 0) return ['For example:', ...written];
  if (item.isValue) unshown.push(`${item.name} of ${item.entry}`);
  const users = usersOf(item).length > 0 ? usersOf(item) : usersOf(item, [...homes.values()]);
  const links = users.slice(0, 4).map((user) => linkTo(user));
  return links.length > 0 ? [`See it in use under ${list(links)}.`] : [];
}

async function sectionOf(item) {
  const heading = `### ${item.name}`;
  const home = homes.get(item.symbol);
  if (home !== item) return [heading, `It is ${linkTo(home)} of \`${home.entry}\`.`];
  const style = { parser: 'typescript', printWidth: 100, singleQuote: true };
  const declaration = (await format(declarationOf(item), style)).replace(/\s*\{\}\n$/, '');
  const named = [...namedTypes.get(item)].flatMap((symbol) => homes.get(symbol) ?? []);
  const types = named.filter((each) => each !== item).map((each) => linkTo(each));
  return [
    heading,
    commentOf(item.symbol),
    block(declaration),
    ...memberParagraphs(item),
    ...exampleParagraphs(item),
    types.length > 0 && `Types: ${types.join(', ')}.`,
  ];
}

export async function textOf({ entry, groups }) {
  const paragraphs = [`# ${entry}`, 'This page is a part of [the API reference](../api.md).'];
  for (const [heading, items] of groups) {
    paragraphs.push(`## ${heading}`);
    for (const item of items) paragraphs.push(...(await sectionOf(item)));
  }
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
