/** The tree of an expression, and questions about it. */

/** A piece of an expression. */
export class Node {
  constructor(
    readonly type: 'constant' | 'symbol' | 'operator' | 'call' | 'chain' | 'group' | 'other',
    /** A symbol's name, an operator's function, or the sign of a piece that is refused. */
    readonly name: string,
    readonly args: readonly Node[] = [],
    /** A constant's value, an operator's sign, or the comparisons of a chain such as `0 < x < 1`. */
    readonly value?: unknown,
    /** Whether it is a product with no sign, such as `2 x`. */
    readonly implicit = false,
  ) {}
}

/** Every node of a tree, from left to right, each before its parts. It does not recurse. */
export function nodesOf(tree: Node): Node[] {
  const nodes: Node[] = [];
  for (const todo = [tree]; todo.length > 0;) {
    const node = todo.pop() as Node;
    nodes.push(node);
    todo.push(...[...node.args].reverse());
  }
  return nodes;
}

export const is = ({ type, name }: Node, operator: string): boolean =>
  type === 'operator' && name === operator;

export const isSquare = (node: Node): boolean => is(node, 'pow') && node.args[1].value === 2;

/** Whether a node is a sum of products, if only of one. */
export const isArithmetic = (node: Node): boolean =>
  ['add', 'subtract', 'multiply', 'unaryMinus', 'unaryPlus'].some((name) => is(node, name)) ||
  isSquare(node);
