import { expect, test } from 'vitest';
import { inPincer, partsOf, programs, TYPES } from './programs.js';

const LIMIT = 80;
const HOLDS = {
  equal: (a, b) => a === b,
  not: (a, b) => a !== b,
  above: (a, b) => a > b,
  below: (a, b) => a < b,
  atLeast: (a, b) => a >= b,
  atMost: (a, b) => a <= b,
};

function unify({ type, terms }, fact, known) {
  const variables = { ...known };
  const fits = ({ op, operand }, i) =>
    op === 'any' ||
    HOLDS[op](
      fact.parts[i],
      typeof operand === 'number' ? operand : (variables[operand] ??= fact.parts[i]),
    );
  return fact.type === type && terms.every(fits) ? variables : undefined;
}

const matchesOf = ({ conditions }, facts) =>
  conditions.reduce(
    (partials, condition) =>
      partials.flatMap(({ tuple, variables }) => {
        const found = facts
          .map((fact) => ({
            tuple: [...tuple, fact],
            variables: unify(condition, fact, variables),
          }))
          .filter((match) => match.variables);
        if (!condition.negated) return found;
        return found.length > 0 ? [] : [{ tuple: [...tuple, undefined], variables }];
      }),
    [{ tuple: [], variables: {} }],
  );

/** The documented order by brute force: every match of every rule, after every change. */
function byAgenda(rules, input) {
  let facts = TYPES.flatMap((type) => input[type].map((parts) => ({ type, parts })));
  facts.forEach((fact, id) => (fact.id = id));
  let nextId = facts.length;
  const spent = new Set();
  const agendas = rules.map(() => []);
  const refresh = (changed) =>
    rules.forEach((rule, i) => {
      const now = matchesOf(rule, facts)
        .map((match) => ({ ...match, key: `${i}:${match.tuple.map((fact) => fact?.id)}` }))
        .filter(({ key }) => !spent.has(key));
      const [before, valid] = [agendas[i], now].map((list) => new Set(list.map(({ key }) => key)));
      const touches = ({ tuple, variables }) =>
        rule.conditions.findIndex((condition, at) =>
          !changed || facts.includes(changed)
            ? tuple[at] === changed && !condition.negated
            : condition.negated && unify(condition, changed, variables),
        );
      const fresh = now
        .filter(({ key }) => !before.has(key))
        .sort((a, b) => touches(a) - touches(b));
      agendas[i] = [...fresh, ...agendas[i].filter(({ key }) => valid.has(key))];
    });

  const fired = [];
  refresh();
  for (let i; (i = agendas.findIndex((agenda) => agenda.length > 0)) >= 0;) {
    if (fired.length === LIMIT) return 'too many';
    const { name, retracts, asserts, decides } = rules[i];
    const { tuple, variables, key } = agendas[i].shift();
    spent.add(key);
    fired.push([name, ...tuple.filter(Boolean).map(({ parts }) => parts)]);
    if (retracts >= 0) {
      facts = facts.filter((fact) => fact !== tuple[retracts]);
      refresh(tuple[retracts]);
    }
    for (const { type, values } of asserts) {
      const parts = values.map((value) => variables[value] ?? value);
      if (facts.some((fact) => fact.type === type && `${fact.parts}` === `${parts}`)) continue;
      facts.unshift({ type, parts, id: nextId++ });
      refresh(facts[0]);
    }
    if (decides) break;
  }
  return fired;
}

test('random rules fire on the same facts, in the same order, as with a brute-force agenda', () => {
  let firings = 0;
  for (const { rules, inputs } of programs(7, 150)) {
    const consult = inPincer(rules, LIMIT);
    for (const input of inputs) {
      const expected = byAgenda(rules, input);
      if (expected === 'too many') {
        expect(() => consult(input)).toThrow(`fired ${LIMIT} times`);
        continue;
      }
      const { fired } = consult(input);
      const facts = ({ matched }) => matched.map(({ value }) => partsOf(value));
      expect(fired.map((firing) => [firing.rule, ...facts(firing)])).toEqual(expected);
      firings += fired.length;
    }
  }
  expect(firings).toBeGreaterThan(3000);
});
