/** The operators of RxJS carry no names, so an inspector reads them from the chain's own code. */
import { codeLabel } from '../../base/function-label.js';

/** An argument of `pipe`, as it was written. */
export interface WrittenOperator {
  readonly name: string;
  /** The code between its brackets. */
  readonly argument: string;
}

export const UNNAMED: WrittenOperator = { name: 'operator', argument: '' };

/** Whether `written` stands for `name`. A bundler adds a number to a name that it has met elsewhere. */
export const isCalled = (name: string, written = ''): boolean =>
  written === name || written.replace(/\$?\d+$/, '') === name;

/** Some code, and the same with all that is in brackets, texts and comments blanked out. */
interface Code {
  readonly text: string;
  readonly outline: string;
}

const TEXT_OR_COMMENT = /(["'`])(?:\\.|(?!\1)[^\\])*\1|\/\/.*|\/\*[^]*?\*\//g;
const FUNCTION = /^(?:([\w$]+|\( *\))\s*=>|(?:function\b)?\s*[\w$]*\s*(\( *\))(?=\s*\{))/d;
/** A compiler may write an import as `(0, rxjs.map)`. */
const NAME = /^(?:\(0,\s*)?(?:[\w$]+\.)*([\w$]+)\)?$/;

/**
 * The operators in each branch of the chain that a function returns. It gives none unless the code
 * leaves no doubt, as it does if it chooses between chains or returns a variable's.
 */
export function writtenPipes(source: string): WrittenOperator[][] {
  const { result } = functionIn(read(source)) ?? {};
  if (!result) return [];
  const operator = functionIn(result);
  if (operator) return branchesOf(operator.result, operator.parameter) ?? [];
  const { name, args = [] } = callIn(result) ?? {};
  return [(isCalled('pipe', name) ? args : [result]).map(operatorIn)];
}

/** Of an observable that is made from `input` by `pipe` and `merge` alone. What follows a merge is left out. */
function branchesOf(code: Code, input: string): WrittenOperator[][] | undefined {
  if (code.text === input) return [[]];
  const { callee, name, args = [] } = callIn(code) ?? {};
  if (isCalled('merge', name)) {
    const branches = args.map((each) => branchesOf(each, input));
    return branches.every((each) => each !== undefined) ? branches.flat() : undefined;
  }
  const piped = callee && /\.\s*pipe$/.exec(callee.outline);
  const before = piped ? branchesOf(part(callee, 0, piped.index), input) : undefined;
  return before?.length === 1 ? [[...before[0], ...args.map(operatorIn)]] : before;
}

function operatorIn(code: Code): WrittenOperator {
  const { name = NAME.exec(code.text)?.[1], args = [] } = callIn(code) ?? {};
  return name ? { name, argument: codeLabel(args[0]?.text ?? '') } : UNNAMED;
}

/** A function whose body is an expression, or a block that ends with its only `return`. */
function functionIn(code: Code): { parameter: string; result: Code } | undefined {
  const head = FUNCTION.exec(code.outline);
  const span = head?.indices?.[1] ?? head?.indices?.[2];
  if (!head || !span) return undefined;
  const parameter = code.text.slice(...span).replace(/[()\s]/g, '');
  const body = part(code, head[0].length);
  if (!/^\{ *\}$/.test(body.outline)) return { parameter, result: body };
  const block = read(body.text.slice(1, -1));
  const last = /\breturn\b[^;]*(?=;?$)/.exec(block.outline);
  if (!last || /\breturn\b/.test(block.text.slice(0, last.index))) return undefined;
  return {
    parameter,
    result: part(block, last.index + 'return'.length, last.index + last[0].length),
  };
}

/** Code that ends with a list of arguments. It has a `name` if it is only a call of that. */
function callIn(code: Code): { callee: Code; name?: string; args: Code[] } | undefined {
  const open = code.outline.search(/\( *\)$/);
  if (open <= 0) return undefined;
  const [callee, list] = [part(code, 0, open), read(code.text.slice(open + 1, -1))];
  const args = [...list.outline.matchAll(/[^,]+/g)]
    .map(({ index, 0: { length } }) => part(list, index, index + length))
    .filter(({ text }) => text);
  return { callee, name: NAME.exec(callee.text)?.[1], args };
}

function read(text: string): Code {
  const bare = text.replace(TEXT_OR_COMMENT, (found, quote) =>
    (quote ? '"' : ' ').repeat(found.length),
  );
  let depth = 0;
  const outline = bare.replace(/[^]/g, (character) => {
    if (')]}'.includes(character)) depth--;
    const shown = depth === 0 ? character : ' ';
    if ('([{'.includes(character)) depth++;
    return shown;
  });
  return part({ text, outline }, 0);
}

/** Without the space and comments at either end. */
function part({ text, outline }: Code, from: number, to = text.length): Code {
  const end = from + outline.slice(from, to).trimEnd().length;
  const start = end - outline.slice(from, end).trimStart().length;
  return { text: text.slice(start, end), outline: outline.slice(start, end) };
}
