// Declarations as text, without what only guides the compiler.
import ts from 'typescript';
import { checker, overloadsOf } from './exports.js';

const printer = ts.createPrinter(
  { removeComments: true },
  {
    substituteNode: (_, node) =>
      ts.isTypeReferenceNode(node) && node.typeName.text === 'NoInfer'
        ? node.typeArguments[0]
        : node,
  },
);

const print = (node) =>
  printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\s+/g, ' ');

const inferred = (type) => checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);

const typeParameters = ({ typeParameters }) =>
  typeParameters ? `<${typeParameters.map(print).join(', ')}>` : '';

function parameter(node) {
  const name = ts.isIdentifier(node.name) ? node.name.text : 'options';
  const type = node.type ? print(node.type) : inferred(checker.getTypeAtLocation(node));
  const optional = node.questionToken || node.initializer ? '?' : '';
  return `${node.dotDotDotToken ? '...' : ''}${name}${optional}: ${type}`;
}

function call(signature) {
  const node = signature.declaration;
  // A function that another one made has a result that differs from its declaration's.
  const isAsDeclared = node.type && signature === checker.getSignatureFromDeclaration(node);
  const result = isAsDeclared ? print(node.type) : inferred(signature.getReturnType());
  const parameters = node.parameters.filter(({ name }) => name.text !== 'this').map(parameter);
  return `(${parameters.join(', ')}): ${result}`;
}

/** A function's overloads, or else the declaration of a constant or a type. */
export function declarationOf({ name, symbol }) {
  const [node] = symbol.declarations;
  if (ts.isTypeAliasDeclaration(node))
    return ts.isTypeLiteralNode(node.type)
      ? `interface ${name}${typeParameters(node)} {}`
      : `type ${name}${typeParameters(node)} = ${print(node.type)};`;
  if (ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node)) {
    const calls = node.members
      .filter(ts.isCallSignatureDeclaration)
      .map((each) => call(checker.getSignatureFromDeclaration(each)));
    const word = ts.isClassDeclaration(node) ? 'class' : 'interface';
    const bases = (node.heritageClauses ?? []).map(print).join(' ');
    return `${word} ${name}${typeParameters(node)} ${bases} {${calls.join(';')}}`;
  }
  const overloads = overloadsOf(symbol).map(
    (each) => `function ${name}${typeParameters(each.declaration)}${call(each)};`,
  );
  if (overloads.length > 0) return [...new Set(overloads)].join('\n');
  return `const ${name}: ${node.type ? print(node.type) : shortTypeOf(symbol)};`;
}

function shortTypeOf(symbol) {
  const text = inferred(checker.getTypeOfSymbol(symbol));
  return /^(typeof|\{|Readonly<)/.test(text) ? 'object' : text;
}

/** A property with its type, or each of a method's overloads. */
export function memberOf(symbol) {
  const [node] = symbol.declarations;
  const name = symbol.name + (symbol.flags & ts.SymbolFlags.Optional ? '?' : '');
  const isProperty = node.type && !ts.isMethodSignature(node) && !ts.isFunctionLike(node);
  const calls = isProperty || ts.isAccessor(node) ? [] : overloadsOf(symbol);
  if (calls.length > 0)
    return [
      ...new Set(
        calls.map((each) => name + call(checker.getSignatureFromDeclaration(each.declaration))),
      ),
    ];
  return [`${name}: ${node.type ? print(node.type) : inferred(checker.getTypeOfSymbol(symbol))}`];
}
