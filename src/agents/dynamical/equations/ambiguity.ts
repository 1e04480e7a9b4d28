/** Refuses text that mathjs groups in one way, and that many readers would group in another. */
import type { TextSpan } from './text-span.js';

import { is, nodesOf, type Node } from './tree.js';

/** The operators that readers expect to end what `not` applies to. */
const LOGICAL = ['and', 'or', 'xor', 'not', 'choose'];
const WORD = String.raw`(?:and|or|xor|not|mod)(?![\p{L}\p{N}_])`;
/** A value that ends one line, and another that begins the next. */
const PRODUCT_OF_LINES = new RegExp(
  String.raw`(?<=[\p{L}\p{N}_)])(?<!\b${WORD}) *\n\s*(?!${WORD})(?=[\p{L}\p{N}_(])`,
  'u',
);

export function refuseAmbiguity(tree: Node, source: TextSpan, place: string): void {
  const joint = PRODUCT_OF_LINES.exec(source.text);
  if (joint)
    source.refuse(
      place,
      joint.index + joint[0].length,
      'This line has no "=", so it goes on from the last. Give it one, or begin it with + or *.',
    );
  for (const node of nodesOf(tree)) {
    const [left, right] = node.args;
    if ((is(node, 'divide') || is(node, 'mod')) && right.implicit) {
      const sign = String(node.value);
      source.refuse(
        place,
        source.find(sign, String.raw`[^*/+]*?[\p{L}\p{N})] *[ (]\p{L}`),
        `"a ${sign} b c" can be read in two ways. Write (a ${sign} b) * c, or a ${sign} (b * c).`,
      );
    }
    const binds =
      node.type === 'chain' || (node.type === 'operator' && !LOGICAL.includes(node.name));
    if (binds && is(left, 'not'))
      source.refuse(
        place,
        source.find('not'),
        '"not a < b" can be read in two ways. Write not (a < b), or (not a) < b.',
      );
  }
}
