/** Random rule sets as plain data, for comparing Pincer with other interpreters. */
import fc from 'fast-check';
import * as language from 'pincer/rules';

/** The number of slots in each type. One slot makes a single value, and none a flag. */
export const ARITY = { p: 2, q: 2, r: 2, s: 2, t: 2, n: 1, f: 0 };
export const TYPES = Object.keys(ARITY);

const value = fc.nat(3);
const type = fc.constantFrom(...TYPES);
const term = fc.record({
  op: fc.constantFrom(
    ...'any equal equal equal equal equal not above atMost below atLeast'.split(' '),
  ),
  operand: fc.oneof(value, { weight: 5, arbitrary: fc.constantFrom('?x', '?y', '?z') }),
});
const atom = { type, terms: fc.tuple(term, term) };
const rarely = (odds) => fc.nat(odds).map((draw) => draw === 1);
const rule = fc.record({
  conditions: fc.array(fc.record({ ...atom, negated: rarely(2) }), { minLength: 1, maxLength: 4 }),
  asserts: fc.array(fc.record(atom), { minLength: 1, maxLength: 2 }),
  retracts: rarely(3),
  decides: rarely(11),
});
const facts = (type) =>
  fc.uniqueArray(fc.array(value, { minLength: ARITY[type], maxLength: ARITY[type] }), {
    selector: String,
    maxLength: [1, 2, type < 'r' ? 14 : 2][ARITY[type]],
    size: 'max',
  });

/** `count` programs. Each has rules, the most salient first, and several sets of first facts. */
export function programs(seed, count) {
  const program = fc.record({
    rules: fc
      .array(rule, { minLength: 4, maxLength: 14, size: 'max' })
      .map((all) => all.map(close)),
    inputs: fc.array(fc.record(Object.fromEntries(TYPES.map((type) => [type, facts(type)]))), {
      minLength: 3,
      maxLength: 3,
    }),
  });
  return fc.sample(program, { seed, numRuns: count, unbiased: true });
}

/** Makes a rule legal, by turning each use of an unbound variable into something else. */
function close({ conditions, asserts, retracts, decides }, i) {
  const bound = new Set();
  const known = (operand) => typeof operand === 'number' || bound.has(operand);
  const closed = conditions.map(({ type, terms, negated }) => ({
    type,
    negated,
    terms: terms.slice(0, ARITY[type]).map(({ op, operand }) => {
      if (op === 'equal' && !negated) bound.add(operand);
      return known(operand) ? { op, operand } : { op: 'any' };
    }),
  }));
  return {
    name: `rule${i}`,
    conditions: closed,
    retracts: retracts ? closed.findIndex(({ negated }) => !negated) : -1,
    asserts: asserts.map(({ type, terms }) => ({
      type,
      values: terms.slice(0, ARITY[type]).map(({ operand }) => (known(operand) ? operand : i % 4)),
    })),
    decides,
  };
}

const written = (parts) => (parts.length === 2 ? { a: parts[0], b: parts[1] } : parts[0]);
export const partsOf = (fact) =>
  fact === true ? [] : typeof fact === 'number' ? [fact] : [fact.a, fact.b];

/** A function from first facts to Pincer's conclusion. */
export function inPincer(rules, limit = 10_000) {
  const sensed = Object.fromEntries(
    TYPES.map((type) => [type, [false, 0, { a: 0, b: 0 }][ARITY[type]]]),
  );
  const base = language.rules('random', { sensed, limit }, (begin) =>
    // They are written in reverse, so that only their saliences can give the order.
    rules.map((rule, i) => write(begin(rule.name, -i), rule)).reverse(),
  );
  const read = (list) => list.map((parts) => written(parts) ?? true);
  return (input) =>
    base.consult(Object.fromEntries(TYPES.map((type) => [type, read(input[type])])));
}

function write(draft, { name, conditions, retracts, asserts, decides }) {
  const termOf = ({ op, operand }) =>
    op === 'any' ? [] : op === 'equal' ? operand : language[op](operand);
  conditions.forEach(({ type, terms, negated }, at) => {
    const patterns = terms.length > 0 ? [written(terms.map(termOf))] : [];
    if (at === retracts && terms.length > 0) patterns.unshift('?it');
    draft = draft[negated ? 'unless' : 'when'](type, ...patterns);
  });
  const doomed = conditions[retracts];
  if (doomed) draft = draft.retract(doomed.terms.length > 0 ? '?it' : doomed.type);
  for (const { type, values } of asserts) draft = draft.assert(type, written(values));
  return decides ? draft.decide(name) : draft;
}
