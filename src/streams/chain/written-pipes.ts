/** The operators of RxJS carry no names, so an inspector reads them from the chain's own code. */
import { codeLabel } from '../../base/function-label.js';

/** An argument of `pipe`, as it was written. */
export interface WrittenOperator {
  readonly name: string;
  /** The code between its brackets. */
  readonly argument: string;
}

type Span = [from: number, to: number];

const TEXT_OR_COMMENT = /(["'`])(?:\\.|(?!\1)[^\\])*\1|\/\/.*|\/\*[^]*?\*\//g;
/** A compiler may call an import as `(0, rxjs.map)(…)`. */
const CALL = /^\s*(?:\(0,\s*)?(?:[\w$]+\.)*([\w$]+)\)?(?:\(([^]*)\))?\s*$/;

/** The arguments of each call of `pipe` in some code, the outermost first. */
export function writtenPipes(code: string): WrittenOperator[][] {
  // Texts and comments are blanked, so that their brackets and commas do not count.
  const bare = code.replace(TEXT_OR_COMMENT, ({ length }) => ' '.repeat(length));
  const pipes = [...bare.matchAll(/\bpipe\)?\(/g)].map(({ index, 0: opening }) =>
    argumentsFrom(bare, index + opening.length),
  );
  // A chain of one operator needs no pipe.
  const body: Span = [bare.indexOf('=>') + 2, bare.length];
  const [, callee, given] = CALL.exec(bare.slice(body[0])) ?? [];
  const lone = given !== undefined && callee !== 'pipe';
  return (lone ? [[body], ...pipes] : pipes).map((spans) =>
    spans.map(([from, to]) => {
      const start = from + bare.slice(from, to).search(/\S/);
      const end = from + bare.slice(from, to).trimEnd().length;
      const [, name = 'operator', argument = ''] = CALL.exec(code.slice(start, end)) ?? [];
      return { name, argument: codeLabel(argument) };
    }),
  );
}

/** Where each argument of the call that opens at `start` begins and ends. */
function argumentsFrom(code: string, start: number): Span[] {
  const found: Span[] = [];
  for (let at = start, from = start, depth = 0; at < code.length && depth >= 0; at++) {
    if ('([{'.includes(code[at])) depth++;
    else if (')]}'.includes(code[at])) depth--;
    if (depth > 0 || (depth === 0 && code[at] !== ',')) continue;
    if (code.slice(from, at).trim()) found.push([from, at]);
    from = at + 1;
  }
  return found;
}
