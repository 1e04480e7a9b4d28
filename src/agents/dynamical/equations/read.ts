/** Splits text into equations, and refuses all syntax that is not on the list. */
import { fail, messageOf, show, suggest } from '../../../base/errors.js';
import { CONSTANTS, FUNCTIONS, OPERATORS } from './builtins.js';
import { parse } from './parser.js';
import { TextSpan } from './text-span.js';
import { nodesOf, type Node } from './tree.js';
import { refuseAmbiguity } from './ambiguity.js';

export interface Expression {
  readonly tree: Node;
  readonly source: TextSpan;
}

export interface Statement extends Expression {
  readonly name: string;
  /** Whether it gives the rate of `name`, and not its value. */
  readonly isRate: boolean;
  /** The whole equation, from its first letter. */
  readonly head: TextSpan;
}

const MAX_LENGTH = 1_000_000;
/** In one equation. */
const MAX_TOKENS = 4000;
const MAX_DEPTH = 64;

/** The signs of print and of word processors. Each stands for one character, so columns hold. */
const SIGNS: Record<string, string> = {
  '′': "'",
  '’': "'",
  '−': '-',
  '–': '-',
  '·': '*',
  '⋅': '*',
  '×': '*',
  '÷': '/',
};
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*(?:\.[xyz])?`;
const HEAD = new RegExp(String.raw`^(?:d(${NAME}) */ *dt|(${NAME}) *(')?) *=(?!=)`, 'u');
const EQUALS = /(?<![=<>!])=(?!=)/;
const TOKEN = /[\p{L}\p{N}_]+|\S/gu;
const FORBIDDEN = /[^\p{L}\p{N}_\s.,+\-*/^()<>=!?:]|\*\*|!(?!=)|\?[?.]|\.[*/^]/u;
const INSTEAD: Record<string, string> = {
  '&': 'and',
  '|': 'or, or abs(x)',
  '!': 'not',
  '%': 'mod(a, b)',
  '**': '^',
  '=': '== to compare',
  '≤': '<=',
  '≥': '>=',
  '²': '^2',
  "'": 'the right-hand side of that equation, or name it on a line of its own',
};

export function readEquations(text: string): Statement[] {
  const place = 'equations()';
  const whole = tidy(text, place);
  // A line with no "=" goes on from the line before.
  const lines = [...whole.matchAll(/[^\s;][^\n;]*/g)];
  const starts = lines
    .filter(([line], i) => i === 0 || EQUALS.test(line))
    .map(({ index }) => index);
  if (starts.length === 0) fail(`${place} needs at least one equation, such as "x' = -k * x".`);
  const statements = starts.map((start, i): Statement => {
    const length = whole.slice(start, starts[i + 1]).replace(/(?<![\s;])[\s;]+$/, '').length;
    const head = new TextSpan(whole, start, start + length);
    const [matched, leibniz, plain, prime] =
      HEAD.exec(head.text) ?? head.refuse(place, 0, misshapen(head));
    const name = leibniz ?? plain;
    if (Object.hasOwn(FUNCTIONS, name) && !(leibniz ?? prime))
      head.refuse(place, 0, `"${name}" is built in. Choose another name.`);
    return {
      name,
      isRate: Boolean(leibniz ?? prime),
      head,
      ...read(head.from(matched.length), place),
    };
  });
  const seen = new Set<string>();
  for (const { name, head } of statements) {
    if (seen.has(name)) head.refuse(place, 0, `"${name}" has two equations. Join them in one.`);
    seen.add(name);
  }
  return statements;
}

export function readFormula(text: string): Expression {
  const whole = tidy(text, 'formula()');
  return read(new TextSpan(whole, 0, whole.length), 'formula()');
}

/** The same text in plain signs, with blanks for its comments. */
function tidy(text: string, place: string): string {
  if (typeof text !== 'string') fail(`${place} takes text, not ${show(text)}.`);
  if (text.length > MAX_LENGTH)
    fail(`${place} takes at most ${MAX_LENGTH} characters, not ${text.length}.`);
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/#.*/g, '')
    .replace(/[^\S\n]/g, ' ')
    .replace(/[^ -~]/g, (sign) => SIGNS[sign] ?? sign);
}

const misshapen = ({ text }: TextSpan): string =>
  /^[^=]*(''|″)/.test(text)
    ? `A second derivative takes two equations: "x' = v" and "v' = …".`
    : `An equation begins with a name, as in "x' = …" or "a = …".`;

function read(source: TextSpan, place: string): Expression {
  const { text } = source;
  const forbidden = FORBIDDEN.exec(text) ?? EQUALS.exec(text) ?? /²/.exec(text);
  if (forbidden) source.refuse(place, forbidden.index, notAllowed(forbidden[0]));
  checkSize(source, place);
  let tree: Node;
  try {
    tree = parse(text.replaceAll('\n', ' '));
  } catch (error) {
    const problem = messageOf(error).replace(/ \(char \d+\)$/, '');
    return source.refuse(place, ((error as { char?: number }).char ?? 1) - 1, `${problem}.`);
  }
  checkTree(tree, source, place);
  refuseAmbiguity(tree, source, place);
  return { tree, source };
}

const notAllowed = (sign: string): string =>
  `"${sign}" is not allowed here. ` +
  (INSTEAD[sign] ? `Write ${INSTEAD[sign]}.` : 'An equation is arithmetic on single numbers.');

/** The parser recurses, so it is given nothing that could overflow the stack. */
function checkSize(source: TextSpan, place: string): void {
  let [tokens, depth, nested] = [0, 0, 0];
  let last = '';
  for (const { 0: token, index } of source.text.matchAll(TOKEN)) {
    if (token === '(' || token === ')') depth += token === '(' ? 1 : -1;
    if (token === '^' || token === '?' || (/^(-|\+|not)$/.test(token) && /^(-|\+|not)$/.test(last)))
      nested++;
    last = token;
    if (++tokens > MAX_TOKENS || depth > MAX_DEPTH || nested > MAX_TOKENS / 8)
      source.refuse(
        place,
        index,
        `This is too big: an equation holds ${MAX_TOKENS} names and signs, ${MAX_TOKENS / 8} powers ` +
          `and choices, and brackets ${MAX_DEPTH} deep. Name its parts on lines of their own.`,
      );
  }
}

function checkTree(tree: Node, source: TextSpan, place: string): void {
  const refuse = (token: string, problem: string, follower?: string): never =>
    source.refuse(place, source.find(token, follower), problem);
  for (const { type, name, args, value } of nodesOf(tree)) {
    if (type === 'other') refuse(name, notAllowed(name));
    if (type === 'operator' && !Object.hasOwn(OPERATORS, name))
      refuse(String(value), notAllowed(String(value)));
    if (type === 'constant' && typeof value !== 'boolean' && !Number.isFinite(value))
      refuse(
        String(value),
        source.text.trim() ? `${String(value)} is not a finite number.` : 'A value is missing.',
      );
    if (type !== 'call') continue;
    if (!Object.hasOwn(FUNCTIONS, name)) refuse(name, unknownFunction(name), String.raw`\s*\(`);
    const { length } = FUNCTIONS[name];
    const many = name === 'min' || name === 'max';
    if (many ? args.length < length : args.length !== length)
      refuse(
        name,
        `${name}() takes ${length}${many ? ' or more' : ''} values, not ${args.length}.`,
      );
  }
}

function unknownFunction(name: string): string {
  if (/^(random|pickRandom)/.test(name))
    return `${name}() would make runs differ. Draw from self.random in an input.`;
  const product = `For a product, write ${name} * (…).`;
  const remedy = Object.hasOwn(CONSTANTS, name) ? '' : `${suggest(name, Object.keys(FUNCTIONS))} `;
  return `There is no function "${name}". ${remedy}${product}`;
}
