/** Why a rule had no match, in words. It calls none of the user's functions, since one may draw at random. */
import { labelOf } from '../../base/function-label.js';
import { CONDITIONS } from './rule-builder.js';
import type { Production } from './production.js';
import { OPS, RuleStep, type Check } from './step.js';

/** The most facts that are tried for one rule. */
const MAX_TRIES = 2000;

const RELATIONSHIPS: Partial<Record<Check['op'], string>> = {
  [OPS.equal]: '',
  [OPS.not]: 'other than ',
  [OPS.above]: 'above ',
  [OPS.below]: 'below ',
  [OPS.atLeast]: 'at least ',
  [OPS.atMost]: 'at most ',
};

type Phrase = (value: unknown) => string;

/** What a step looks for, with its variables as they are bound: `wolf with distance below 3`. */
export function soughtBy({ relation, checks, values }: RuleStep, phrase: Phrase): string {
  const terms = checks.flatMap(({ op, slot, place }) => {
    if (op === OPS.bind || op === OPS.call) return [];
    return `${slot === undefined ? 'value' : slot} ${RELATIONSHIPS[op]}${phrase(values[place])}`;
  });
  const { name, origin } = relation.type;
  if (origin === 'self') return terms.join(' and ');
  const tested = checks.some(isCall) ? ' that passes its test' : '';
  return `${name}${terms.length > 0 ? ` with ${terms.join(' and ')}` : ''}${tested}`;
}

/** The furthest condition that stops a rule. If no pattern does, it is one of the rule's functions. */
export function unmetIn({ matcher, builder }: Production, phrase: Phrase): string | undefined {
  const clauses = builder.clauses.filter(({ verb }) => CONDITIONS.includes(verb));
  const bound = clauses.findIndex(({ verb }) => verb === 'bind');
  const steps = matcher.steps.slice(0, bound < 0 ? undefined : bound);
  let [furthest, because, tries] = [-1, '', 0];
  const matches = (at: number): boolean => {
    if (at === steps.length) return true;
    const { relation, checks, negated, values } = steps[at];
    if (negated && checks.some(isCall)) return matches(at + 1);
    const patterns = checks.filter((check) => !isCall(check));
    const step = new RuleStep(relation, patterns, negated, values);
    const goesOn = negated
      ? !step.fitsAny() && matches(at + 1)
      : relation.facts.some(
          ({ value }) => ++tries > MAX_TRIES || (step.fits(value) && matches(at + 1)),
        );
    if (!goesOn && at > furthest) [furthest, because] = [at, failureOf(step, phrase)];
    return goesOn;
  };
  if (!matches(0)) return because;
  if (tries > MAX_TRIES) return 'no facts fit all its conditions';
  const tests = clauses.flatMap(({ args }) => functionsIn(args)).map(labelOf);
  return tests.length > 0 ? `it fails ${tests.join(', or ')}` : undefined;
}

function failureOf(step: RuleStep, phrase: Phrase): string {
  const sought = soughtBy(step, phrase);
  if (step.relation.type.origin === 'self')
    return step.negated ? `it has ${sought}` : `it needs ${sought}`;
  return step.negated ? `it is blocked by ${sought}` : `no ${sought}`;
}

const isCall = ({ op }: Check): boolean => op === OPS.call;

/** The functions among a clause's arguments, and in their slots. */
const functionsIn = (args: readonly unknown[]): (() => unknown)[] =>
  args
    .flatMap((arg) =>
      typeof arg === 'object' && arg ? Object.values(arg as Record<string, unknown>).flat() : [arg],
    )
    .filter((part): part is () => unknown => typeof part === 'function');
