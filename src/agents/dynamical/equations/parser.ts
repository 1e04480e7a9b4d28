/** Parses an expression with mathjs, and copies its tree into the one class that the compiler reads. */
import type { MathNode } from 'mathjs';
import { create, parseDependencies } from 'mathjs/number';
import { Node } from './tree.js';

const mathjs = create({ parseDependencies });

/** Throws an error with a `char`, counted from 1, if `text` is not an expression. */
export function parse(text: string): Node {
  const roots: Node[] = [];
  // A long sum is a deep tree, so this keeps a stack of its own and does not recurse.
  const todo: [MathNode, Node[]][] = [[mathjs.parse(text), roots]];
  for (let next = todo.pop(); next; next = todo.pop()) {
    const [parsed, siblings] = next;
    const args: Node[] = [];
    const [node, children = []] = convert(parsed, args);
    siblings.push(node);
    for (let i = children.length - 1; i >= 0; i--) todo.push([children[i], args]);
  }
  return roots[0];
}

/** The sign by which an error names each other sort of mathjs's nodes. */
const SIGNS: Record<string, string> = {
  AssignmentNode: '=',
  FunctionAssignmentNode: '=',
  RangeNode: ':',
  BlockNode: ';',
  ArrayNode: '[',
  ObjectNode: '{',
};

/** A node that will hold `args`, and the children that are yet to be converted into them. */
function convert(parsed: MathNode, args: Node[]): [Node, MathNode[]?] {
  if (mathjs.isConstantNode(parsed)) return [new Node('constant', '', args, parsed.value)];
  if (mathjs.isOperatorNode(parsed))
    return [new Node('operator', parsed.fn, args, parsed.op, parsed.implicit), parsed.args];
  if (mathjs.isConditionalNode(parsed)) {
    const { condition, trueExpr, falseExpr } = parsed;
    return [new Node('operator', 'choose', args, '?'), [condition, trueExpr, falseExpr]];
  }
  if (mathjs.isRelationalNode(parsed))
    return [new Node('chain', '', args, parsed.conditionals), parsed.params];
  if (mathjs.isParenthesisNode(parsed)) return [new Node('group', '', args), [parsed.content]];
  if (mathjs.isFunctionNode(parsed))
    return [new Node('call', nameOf(parsed.fn) ?? '.', args), parsed.args];
  const name = nameOf(parsed);
  return [name ? new Node('symbol', name) : new Node('other', SIGNS[parsed.type] ?? '.')];
}

/** The name that a symbol spells, or a chain of properties such as `velocity.x`. */
function nameOf(parsed: MathNode): string | undefined {
  let path = '';
  for (; mathjs.isAccessorNode(parsed); parsed = parsed.object) path = `.${parsed.name}${path}`;
  return mathjs.isSymbolNode(parsed) ? parsed.name + path : undefined;
}
