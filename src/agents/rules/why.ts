import { plain } from '../../base/plain.js';
import type { Production } from './production.js';
import type { Fact, FactRelation } from './relation.js';
import { soughtBy, unmetIn } from './unmet.js';

/** A fact as plain data. A flag's value is `true`. */
export interface StatedFact {
  readonly type: string;
  readonly value: unknown;
}

/** One firing of a rule. */
export interface Firing {
  /** The rule's name. */
  readonly rule: string;
  /** The facts that its conditions matched. */
  readonly matched: readonly StatedFact[];
  /** The types in which `unless` found nothing. */
  readonly absent: readonly string[];
  /** The facts that it added. */
  readonly asserted: StatedFact[];
  /** The facts that it removed. */
  readonly retracted: StatedFact[];
}

/** Why a cycle ended as it did. */
export interface Why {
  /** Every firing, in order. */
  readonly fired: readonly Firing[];
  /** The firings that the action rests on, ending with its own. Without an action, none. */
  readonly chain: readonly Firing[];
  /** The rules that come before the action's and did not fire, with the condition that each failed. */
  readonly passedOver: readonly { rule: string; because: string }[];
}

/** The record of one cycle. It is kept only when someone asks why. */
export class CycleRecorder {
  readonly #fired: Firing[] = [];
  /** The firings that made each firing possible. */
  readonly #grounds = new Map<Firing, (Firing | undefined)[]>();
  /** The firing that last asserted or retracted each fact. */
  readonly #authors = new Map<Fact, Firing>();
  /** What each firing's `unless` looked for, in words. */
  readonly #absences = new Map<Firing, string[]>();
  #passedOver: Why['passedOver'] = [];

  fire({ name, matcher }: Production): void {
    const { steps, matched, search } = matcher;
    const facts = matched.filter((_, at) => steps[at].relation.type.origin !== 'self');
    const firing = {
      rule: name,
      matched: steps.flatMap(({ relation, negated, checks }, at) => {
        if (negated) return [];
        if (relation.type.origin !== 'self') return state(matched[at]);
        const slots = checks.flatMap(({ slot }) => slot ?? []);
        return slots.length > 0 ? state(matched[at], slots) : [];
      }),
      absent: steps.filter(({ negated }) => negated).map(({ relation }) => relation.type.name),
      asserted: [],
      retracted: [],
    };
    this.#fired.push(firing);
    const missing = steps.filter(({ negated }) => negated).map((step) => soughtBy(step, brief));
    this.#absences.set(firing, missing);
    const grounds = [...facts, search.seed].map((fact) => fact && this.#authors.get(fact));
    this.#grounds.set(firing, grounds);
  }

  change(fact: Fact): void {
    const firing = this.#fired[this.#fired.length - 1];
    (fact.alive ? firing.asserted : firing.retracted).push(state(fact));
    this.#authors.set(fact, firing);
  }

  /** Notes why these rules have no match, while the facts are as the rules last saw them. */
  passOver(rules: readonly Production[]): void {
    const idle = rules.filter(({ name }) => !this.#fired.some(({ rule }) => rule === name));
    this.#passedOver = idle.flatMap((rule) => {
      const because = unmetIn(rule, brief);
      return because ? { rule: rule.name, because } : [];
    });
  }

  why(decided: boolean): Why {
    const needed = new Set<Firing | undefined>(decided ? this.#fired.slice(-1) : []);
    for (const firing of needed)
      for (const ground of (firing && this.#grounds.get(firing)) ?? []) needed.add(ground);
    const chain = this.#fired.filter((firing) => needed.has(firing));
    return { fired: this.#fired, chain, passedOver: this.#passedOver };
  }

  /** The chain on one line, such as `scared: wolf 3 → fear; flee: fear → run`. */
  summarise({ fired, chain }: Why, decision: unknown): string {
    if (chain.length === 0) return `no rule gave an action, and ${fired.length} fired`;
    // A fact that an earlier link has spelt out needs only its name.
    const concluded = chain.flatMap(({ asserted }) => asserted.map(phrase));
    const recall = (fact: StatedFact): string =>
      concluded.includes(phrase(fact)) ? fact.type : phrase(fact);
    const links = chain.map((firing, i) => {
      const { rule, matched, asserted, retracted } = firing;
      const absences = this.#absences.get(firing) ?? [];
      const grounds = [...matched.map(recall), ...absences.map((sought) => `no ${sought}`)];
      const results = [
        ...retracted.map((fact) => `no more ${phrase(fact)}`),
        ...asserted.map(phrase),
        ...(i === chain.length - 1 ? [brief(plain(decision))] : []),
      ];
      return `${rule}: ${grounds.join(', ') || 'always'} → ${results.join(', ')}`;
    });
    return (links.length > 12 ? ['…', ...links.slice(-12)] : links).join('; ');
  }
}

function state({ relation, value }: Fact, slots: FactRelation['slots'] = []): StatedFact {
  const parts = slots.map((slot) => [slot, relation.read(value, slot)]);
  return {
    type: relation.type.name,
    value: plain(parts.length > 0 ? (Object.fromEntries(parts) as unknown) : value),
  };
}

const phrase = ({ type, value }: StatedFact): string =>
  value === true ? type : `${type} ${brief(value)}`;

function brief(value: unknown): string {
  if (typeof value === 'number') return String(Math.round(value * 100) / 100);
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(brief).join(', ')}]`;
  if ('id' in value && 'kind' in value) return `#${String(value.id)}`;
  if (
    Object.keys(value)
      .join()
      .match(/^x,y(,z)?$/)
  )
    return `(${Object.values(value).map(brief).join(', ')})`;
  const parts = Object.entries(value).map(([slot, part]) => `${slot} ${brief(part)}`);
  return `(${parts.join(', ')})`;
}
