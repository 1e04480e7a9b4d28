// What the package exports, as the TypeScript compiler sees it.
import ts from 'typescript';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
const paths = Object.entries(options.paths).filter(([entry]) => !entry.includes('*'));
const program = ts.createProgram(
  paths.map(([, [file]]) => file),
  options,
);

export const checker = program.getTypeChecker();

export const original = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** Whether Pincer declares it, and not a library or the language. */
export const isOwn = ({ declarations }) =>
  declarations?.length > 0 && !declarations[0].getSourceFile().isDeclarationFile;

/** Each entry, with its exports in alphabetical order. A class that is exported as a type is no value. */
export const entries = paths.map(([entry, [file]]) => ({
  entry,
  exports: checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
    .map((alias) => ({
      entry,
      name: alias.name,
      symbol: original(alias),
      isExported: true,
      isValue:
        Boolean(original(alias).flags & ts.SymbolFlags.Value) &&
        !alias.declarations.some(ts.isTypeOnlyImportOrExportDeclaration),
    }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en')),
}));

function isPublic(member) {
  if (!isOwn(member) || /^[#$_]/.test(member.name)) return false;
  const modifiers = ts.getCombinedModifierFlags(member.declarations[0]);
  const internal = member.getJsDocTags().some(({ name }) => name === 'internal');
  return !internal && !(modifiers & ts.ModifierFlags.NonPublicAccessibilityModifier);
}

/** The members of a type that a program may use, inherited ones too. */
export const membersOf = (type) =>
  (type.isIntersection() ? type.types : [type])
    .flatMap((part) => checker.getPropertiesOfType(part))
    .map(original)
    .filter(isPublic)
    .filter(({ flags }) => flags & (ts.SymbolFlags.Value | ts.SymbolFlags.Property));

/** The ways in which a function or method can be called. */
export const overloadsOf = (symbol) =>
  checker
    .getNonNullableType(checker.getTypeOfSymbol(symbol))
    .getCallSignatures()
    .filter(({ declaration }) => declaration);

/** Pincer's types that a piece of a declaration names. */
export function typesIn(node, found = new Set()) {
  if (ts.isTypeReferenceNode(node)) {
    const symbol = original(checker.getSymbolAtLocation(node.typeName));
    if (isOwn(symbol) && !(symbol.flags & ts.SymbolFlags.TypeParameter)) found.add(symbol);
  }
  ts.forEachChild(node, (child) => {
    if (child !== node.body && child !== node.initializer) typesIn(child, found);
  });
  return found;
}
