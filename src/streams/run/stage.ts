import { fail, show } from '../../base/errors.js';
import type { World } from '../../world/agent.js';
import { Behaviour } from '../kind.js';
import { Timed } from '../timed.js';
import { Ranking, type OrderOptions } from './ranking.js';

/** One part of a tick: behaviours, a function of the world, a list of stages, or a team or matrix. */
export type Stage = Behaviour | Activation | Rule | readonly Stage[] | { readonly stages: Stage };
type Rule = (world: World) => unknown;

/** The activations and functions in `stage`, in order. */
export function flatten(stage: Stage): (Activation | Rule)[] {
  if (Array.isArray(stage)) return (stage as Stage[]).flatMap(flatten);
  if (stage instanceof Activation) return [stage];
  const { stages } = (stage ?? {}) as { stages?: Stage };
  if (stages) return flatten(stages);
  return [typeof stage === 'function' ? stage : simultaneous(stage as Behaviour)];
}

/** The behaviours in `stage`, in order. */
export const behavioursIn = (stage: Stage): Behaviour[] =>
  flatten(stage)
    .flatMap((part) => (part instanceof Activation ? part.parts : []))
    .filter((part) => part instanceof Behaviour);

/**
 * A stage in which every agent sees the world as it was when the stage began, and changes only
 * itself. A bare behaviour in `stages` is a simultaneous stage of its own.
 */
export const simultaneous = (...behaviours: Behaviour[]): Activation =>
  new Activation(false, behaviours);

/** A stage in which agents act one by one, in a fresh random order, and may change one another. */
export const sequential = (...parts: (Behaviour | Turns)[]): Activation =>
  new Activation(true, parts);

/**
 * A stage in continuous time. It fires its behaviours' events in the order of their exact times,
 * across agents, up to the end of the tick. Each may change anyone, and `world.time` is its time.
 *
 * @example chronological(infect.atRate((self) => (self.ill ? 0.5 : 0)), recover.on(recovery))
 */
export const chronological = (...behaviours: Timed[]): Activation => new Chronology(behaviours);

/** Turns that are no agent's, such as those of a grid's cells, shuffled into a sequential stage. */
export class Turns {
  constructor(
    readonly name: string,
    /** How many turns there are. It is asked as the stage begins. */
    readonly count: (world: World) => number,
    readonly take: (world: World, index: number) => unknown,
  ) {}
}

/** Behaviours that take their turns together. */
export class Activation {
  constructor(
    readonly sequential: boolean,
    readonly parts: readonly (Behaviour | Turns)[],
    /** @internal */
    readonly ranking?: Ranking,
  ) {
    for (const part of parts) {
      if (part instanceof Timed)
        fail('A behaviour with atRate(), every() or on() belongs in chronological(…).');
      if (sequential && part instanceof Turns) continue;
      if (!(part instanceof Behaviour))
        fail(`A stage takes behaviours, made with kind.does(), not ${show(part)}.`);
      const need = part.steps.find((step) => step.needsSequential)?.needsSequential;
      if (need && !sequential)
        fail(
          `"${part.kind.name}" uses ${need}, which changes other agents. Put it in sequential(…).`,
        );
    }
  }

  /**
   * The same sequential stage, with its turns in the order of a field or of `id`, least first. The
   * values are those at the stage's start, and choices are in the order declared.
   *
   * @example sequential(trade).inOrderOf('wealth', { descending: true })
   */
  inOrderOf(field: string, options: OrderOptions = {}): Activation {
    const { parts } = this;
    if (
      !this.sequential ||
      this instanceof Chronology ||
      parts.some((part) => part instanceof Turns)
    )
      fail(
        'Only the agents of a sequential(…) stage can take their turns in the order of a field.',
      );
    const kinds = (parts as Behaviour[]).map(({ kind }) => kind);
    return new Activation(true, parts, new Ranking(kinds, field, options));
  }
}

/** Behaviours whose turns are events in continuous time. */
export class Chronology extends Activation {
  readonly timed: readonly Timed<Behaviour>[];

  constructor(timed: readonly Timed[]) {
    super(true, timed.map(behaviourOf));
    this.timed = timed as Timed<Behaviour>[];
    const alarms = this.timed.flatMap(({ behaviour: { kind }, timing }) =>
      timing.by === 'alarm' ? `"${kind.name}" wait for an alarm named "${timing.alarm.name}"` : [],
    );
    const twice = alarms.find((alarm, i) => alarms.indexOf(alarm) !== i);
    if (twice) fail(`Two behaviours of ${twice}. Join them, or give each its own alarm.`);
  }
}

function behaviourOf(timed: Timed): Behaviour {
  if (!(timed instanceof Timed))
    fail(
      `chronological() takes behaviours that say when they run, with atRate(), every() or on().`,
    );
  const behaviour = timed.behaviour as Behaviour;
  if (behaviour.enabled)
    fail(
      'An event belongs to no tick, so while() cannot hold it back. Use when(…), or a rate of 0.',
    );
  const waits = behaviour.steps.find(({ transducer }) => transducer?.wake ?? transducer?.poll);
  if (waits)
    fail(
      `${waits.operator}() acts in an agent's turn in each tick, and a chronological stage has no such turn. Set an alarm, or put it in a ticking stage.`,
    );
  return behaviour;
}

/** Refuses chains of one kind that would mix their messages, or the state of one `fold`. */
export function checkSharing(stages: readonly (Activation | Rule)[]): void {
  if (stages.filter((stage) => stage instanceof Chronology).length > 1)
    fail(
      'All events have one order in time, so a model has one chronological(…) stage. Join them.',
    );
  const used = new Map<unknown, Set<unknown>>();
  for (const part of new Set(behavioursIn(stages))) {
    const { kind, steps } = part;
    const taken = used.get(kind) ?? new Set();
    used.set(kind, taken);
    for (const step of steps) {
      if (taken.has(step))
        fail(`"${kind.name}" uses one fold, "${step.operator}", twice. Call fold() for each use.`);
      if (taken.has(step.channel))
        fail(
          `Two chains of "${kind.name}" share on the default channel. Give one its own: { channel }.`,
        );
      if (step.remembers) taken.add(step);
      if (step.channel === 'team') taken.add(step.channel);
    }
  }
}
