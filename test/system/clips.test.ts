import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inPincer, partsOf, programs, TYPES } from '../agents/rules/programs.js';

const cases = programs(2006, 1000).map(({ rules, inputs }) => ({
  inputs,
  rules: rules.reduce((kept, rule) => (isSettled([...kept, rule]) ? [...kept, rule] : kept), []),
}));

/** The action and the sorted facts, for each program and input. */
function conclusions(change = (rules) => rules) {
  return cases.flatMap(({ rules, inputs }) =>
    inputs.map(inPincer(change(rules))).map(({ decision, facts }) => ({
      decision,
      facts: TYPES.flatMap((type) => facts[type].map((fact) => atom(type, partsOf(fact)))).sort(),
    })),
  );
}

test('random rule sets come to the same facts and action as in CLIPS', () => {
  const theirs = inClips();
  const ours = conclusions();
  expect(theirs).toHaveLength(3000);
  ours.forEach((ours, i) => expect(ours, scriptOf(cases[Math.floor(i / 3)])).toEqual(theirs[i]));
});

test('those conclusions depend on salience, negation, retraction and chaining', () => {
  const ours = conclusions().map((conclusion) => JSON.stringify(conclusion));
  const changedBy = (change) =>
    conclusions(change).filter((other, i) => JSON.stringify(other) !== ours[i]).length;
  const positive = (rule) => ({
    ...rule,
    retracts: -1,
    conditions: rule.conditions.filter(({ negated }) => !negated),
  });
  const keeping = (rules) => rules.map((rule) => ({ ...rule, retracts: -1 }));
  // Changing rules that retract could make them loop, so those are left as they are.
  const still = (rules) => (rules.some(({ retracts }) => retracts >= 0) ? rules : undefined);
  expect(changedBy((rules) => still(rules) ?? rules.toReversed())).toBeGreaterThan(100);
  expect(changedBy((rules) => still(rules) ?? rules.map(positive))).toBeGreaterThan(100);
  expect(changedBy(keeping)).toBeGreaterThan(100);
  const chains = cases
    .flatMap(({ rules, inputs }) => inputs.map(inPincer(rules)))
    .filter(({ fired }) => {
      const made = new Set(
        fired.flatMap(({ asserted }) => asserted.map((fact) => JSON.stringify(fact))),
      );
      return fired.some(
        ({ matched }) =>
          matched.length > 1 && matched.some((fact) => made.has(JSON.stringify(fact))),
      );
    });
  expect(chains.length).toBeGreaterThan(100);
});

/**
 * Whether the outcome is the same in whatever order one rule's matches fire, which CLIPS leaves
 * open. That holds if nothing that a rule sets off can take away a match of those same rules. A
 * rule may still negate what a less salient one concludes, so saliences matter.
 */
function isSettled(rules) {
  const needs = (rule, negated) =>
    rule.conditions.filter((condition) => condition.negated === negated).map(({ type }) => type);
  const adds = (rule) => rule.asserts.map(({ type }) => type);
  const removes = (rule) => (rule.retracts < 0 ? [] : [rule.conditions[rule.retracts].type]);
  const meet = (a, b) => a.some((type) => b.includes(type));
  const removed = rules.flatMap(removes);
  return rules.every((rule, rank) => {
    // CLIPS fires a match again if it is blocked and then unblocked. Pincer does not.
    if (meet(needs(rule, true), removed) && meet(adds(rule), removed)) return false;
    if (rule.retracts >= 0 && needs(rule, false).length > 1) return false;
    if (rule.decides)
      return rule.retracts < 0 && !`${rule.asserts.map(({ values }) => values)}`.includes('?');
    const burst = new Set([rule]);
    for (const cause of burst)
      for (const other of rules.slice(0, rank))
        if (meet(adds(cause), needs(other, false)) || meet(removes(cause), needs(other, true)))
          burst.add(other);
    return [...burst].every(
      (a) =>
        !a.decides &&
        [...burst].every(
          (b) =>
            !meet(adds(a), [...needs(b, true), ...removes(b)]) &&
            (a === b || !meet(removes(a), needs(b, false))),
        ),
    );
  });
}

const atom = (type, parts) => `(${[type, ...parts].join(' ')})`;
const SIGNS = { not: '<>', above: '>', below: '<', atLeast: '>=', atMost: '<=' };

function scriptOf({ rules, inputs }) {
  let fresh = 0;
  const term = ({ op, operand }) =>
    op === 'any'
      ? '?'
      : op === 'equal'
        ? operand
        : `?v${++fresh}&:(${SIGNS[op]} ?v${fresh} ${operand})`;
  const defrule = ({ name, conditions, retracts, asserts, decides }, i) => [
    `(defrule ${name} (declare (salience ${-i}))`,
    ...conditions.map(({ type, terms, negated }, at) => {
      const pattern = atom(type, terms.map(term));
      return negated ? `(not ${pattern})` : at === retracts ? `?it <- ${pattern}` : pattern;
    }),
    retracts < 0 ? '=>' : '=> (retract ?it)',
    ...asserts.map(({ type, values }) => `(assert ${atom(type, values)})`),
    decides ? `(printout t "decided ${name}" crlf) (halt))` : ')',
  ];
  const cycle = (input) => [
    '(reset)',
    ...TYPES.flatMap((type) => input[type].map((parts) => `(assert ${atom(type, parts)})`)),
    '(printout t "CYCLE" crlf)',
    '(run)',
    '(facts)',
  ];
  return [
    '(clear)',
    ...rules.map((rule, i) => defrule(rule, i).join(' ')),
    ...inputs.flatMap(cycle),
  ].join('\n');
}

function inClips() {
  const folder = mkdtempSync(join(tmpdir(), 'pincer-clips-'));
  try {
    const file = join(folder, 'cases.clp');
    writeFileSync(file, `${cases.map(scriptOf).join('\n')}\n(exit)\n`);
    const output = execFileSync('clips', ['-f2', file], { encoding: 'utf8', maxBuffer: 1e8 });
    expect(output).not.toMatch(/\[[A-Z]+\d+\]/);
    return output
      .split('CYCLE')
      .slice(1)
      .map((text) => ({
        decision: /decided (\w+)/.exec(text)?.[1],
        facts: (text.match(/\(\w( \d)*\)/g) ?? []).sort(),
      }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
