import { defer, pipe, type OperatorFunction } from 'rxjs';
import { fail, inRange, trueOrFalse } from '../../base/errors.js';
import { checkArity, checkOptions, oneName, oneOfNames } from '../../base/options.js';
import { Plan, stepOperator } from '../../streams/chain/plan.js';
import { step } from '../../streams/chain/step.js';
import { fold } from '../../streams/operators/fold.js';
import { filter } from '../../streams/operators/rx/filter.js';
import { map } from '../../streams/operators/rx/map.js';
import { refuseUncalled } from '../uncalled.js';
import { sureAt, type Belief } from './belief.js';
import { withoutLate } from './late-sightings.js';
import type { Library } from './library/library.js';
import type { Matcher, MatcherState } from './matcher.js';
import { bayesFilter } from './matchers/bayes-filter.js';
import { teamKey, whose, type Seen, type Sighting, type Whose } from './sighting.js';

/** Where `inferStrategy()` starts, and what it gives. */
export interface InferOptions<State> {
  /** A state to go on from, such as one that `loadBeliefs` read. */
  from?: State;
  /** The name of its memory in an agent's chain. Default `beliefs`. */
  name?: string;
  /** Adds `evidence` to each belief. It takes several times as long. */
  evidence?: boolean;
  /** What to do with a sighting that is older than the same agent's last. Default `error`. */
  late?: 'error' | 'drop';
}

/**
 * Sightings in, beliefs out: one for each frame, or lone sighting. It works on any Observable. In
 * an agent's chain it fuses, and keeps its state in the snapshot.
 *
 * @example sightings$.pipe(inferStrategy(playbook)).subscribe(({ best }) => counter(best));
 */
export function inferStrategy<S extends Sighting, State = MatcherState<S>>(
  by: Library<S> | Matcher<S, State, unknown>,
  options: InferOptions<State> = {},
): OperatorFunction<Seen<S>, Belief> {
  refuseUncalled(by, 'inferStrategy', 'inferStrategy(library)');
  checkOptions(options, 'inferStrategy()', {
    from: undefined,
    name: oneName,
    evidence: trueOrFalse,
    late: oneOfNames('error', 'drop'),
  });
  const matcher = matcherOf(by);
  const { from = matcher.initial, name = 'beliefs', evidence, late } = options;
  if (late === 'drop' && !matcher.lastSeen)
    fail(
      `inferStrategy() cannot tell which sightings are late. Give the matcher "${matcher.name}" a lastSeen().`,
    );
  const belief = (state: State): Belief =>
    evidence
      ? { ...matcher.belief(state), evidence: matcher.evidence(state) }
      : matcher.belief(state);
  const read = stepOperator<State, Belief>(
    step('inferStrategy', (_, state) => belief(state as State)),
  );
  // A matcher that was spread from a built-in one may have another form of state than its `accepts` knows.
  const checks = matcher.accepts?.(matcher.initial);
  const fits = (state: State): boolean => !checks || matcher.accepts?.(state) === true;
  if (!fits(from))
    fail('"from" of inferStrategy() is no state of this library. Leave it out, to start afresh.');
  const next = (held: State, seen: Seen<S>): State => {
    const state = fits(held) ? held : matcher.initial;
    const latest = late === 'drop' && matcher.lastSeen?.(state);
    return matcher.step(state, latest ? withoutLate(seen, latest) : seen);
  };
  return pipe(fold(name, from, next), (states) =>
    states instanceof Plan ? read(states) : states.pipe(map(belief)),
  );
}

/**
 * Like `inferStrategy`, for a stream in which several teams or matches are mixed. It keeps a state
 * for each `match` and `team` that it meets, and says whose each belief is.
 *
 * @example from(framesOf(rows)).pipe(inferTeams(playbook))
 */
export function inferTeams<S extends Sighting, State = MatcherState<S>>(
  by: Library<S> | Matcher<S, State, unknown>,
): OperatorFunction<Seen<S> & Whose, Belief & Whose> {
  checkArity(
    arguments,
    1,
    'inferTeams()',
    'Give options to the matcher, as in bayesFilter(library, options).',
  );
  const matcher = matcherOf(by);
  return (source) =>
    defer(() => {
      const states = new Map<unknown, State>();
      return source.pipe(
        map((seen) => {
          const state = matcher.step(states.get(teamKey(seen)) ?? matcher.initial, seen);
          states.set(teamKey(seen), state);
          return Object.assign(matcher.belief(state), whose(seen));
        }),
      );
    });
}

const matcherOf = <S extends Sighting, State>(
  by: Library<S> | Matcher<S, State, unknown>,
): Matcher<S, State, unknown> =>
  ((by as Partial<Matcher<S>> | undefined)?.step ? by : bayesFilter(by as Library<S>)) as Matcher<
    S,
    State,
    unknown
  >;

/** A change of mind about a team's strategy. */
export interface NoticedSwitch {
  /** The tick at which it was noticed. */
  readonly tick: number;
  /** What was believed before; null for the first strategy that is recognised. */
  readonly from: string | null;
  /** The strategy that is believed now, or `unknown`. */
  readonly to: string;
  /** Its probability. */
  readonly confidence: number;
  /** The tick at which the switch most likely happened. */
  readonly since: number;
}

/**
 * Beliefs in, and out an event each time another strategy, or `unknown`, reaches `confidence`.
 * By default that is 0.9, or 0.9 of the `ceiling` of beliefs that have one.
 */
export function noticeSwitches(confidence?: number): OperatorFunction<Belief, NoticedSwitch> {
  if (confidence !== undefined) inRange(confidence, 'The confidence for noticeSwitches()', 0, 1);
  type Held = { readonly held: string | null; readonly event: NoticedSwitch | null };
  const next = ({ held }: Held, belief: Belief): Held => {
    const { tick, best, since, confidence: now, ceiling = 1 } = belief;
    if (confidence !== undefined && confidence > ceiling)
      fail(
        `noticeSwitches() waits for a confidence of ${confidence}, but this matcher gives no strategy more ` +
          `than ${ceiling.toFixed(3)}. Leave the confidence out, lower it, or learn from more matches.`,
      );
    return best === held || now < (confidence ?? sureAt(belief))
      ? { held, event: null }
      : { held: best, event: { tick, from: held, to: best, confidence: now, since } };
  };
  return pipe(
    fold<Belief, Held>('noticed', { held: null, event: null }, next),
    map(({ event }) => event),
    filter((event) => event !== null),
  );
}
