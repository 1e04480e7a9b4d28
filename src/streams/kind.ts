import type { OperatorFunction } from 'rxjs';
import { fail } from '../base/errors.js';
import { declare } from '../world/declarations.js';
import type { NoVerbs } from '../world/field-names.js';
import { agentFieldSpec } from '../world/fields.js';
import type { AgentValues } from '../world/reference.js';
import { checkName, Kind } from '../world/kind.js';
import { checkFieldName } from '../world/turn/handle.js';
import { truth } from '../base/plain.js';
import type { World } from '../world/agent.js';
import { operators, type Operators } from './operators/operators.js';
import { probe } from './chain/plan.js';
import type { Step } from './chain/step.js';
import type { Alarm } from '../world/alarm.js';
import { byInterval, byRate, Timed, type PerAgent, type RateOptions } from './timed.js';

/**
 * Declares a kind of agent. Each field is given by its default, which also gives its type. A field
 * named `position` puts the agent in the model's space, and one named `team` says whom it hears.
 *
 * @example const sheep = kind('sheep', { position: vec2(), energy: 10, coat: oneOf('white', 'black') });
 */
export function kind<S extends object>(
  name: string,
  fields: NoVerbs<S>,
): AgentKind<AgentValues<S>> {
  checkName(name, 'A kind');
  for (const field of Object.keys(fields)) checkFieldName(name, field);
  const specs = Object.entries(fields).map(([field, declared]) => [
    field,
    agentFieldSpec(declared, `Field "${field}" of kind "${name}"`),
  ]);
  const declared = Object.freeze(Object.fromEntries(specs) as Kind['fields']);
  return declare('kind', new AgentKind<never>(name, declared), Object.entries(declared));
}

/** A kind of agent with the fields `F`, as `kind` declares it. */
export class AgentKind<F> extends Kind<F> {
  /**
   * A behaviour: the chain that each agent of this kind runs in each tick. Any RxJS operator may
   * stand between Pincer's own, and each agent gets its own copy of it.
   *
   * @example sheep.does(({ sense, act }) => pipe(sense({ … }), throttleTime(100, clock), act(…)))
   */
  does<Out>(build: (operators: Operators<F>) => OperatorFunction<number, Out>): Behaviour<F, Out> {
    return new Behaviour(this, build(operators as Operators<F>), build);
  }
}

/** What the agents of one kind do. */
export class Behaviour<F = unknown, Out = unknown> {
  /** @internal */
  readonly steps: readonly Step[];
  /** Whether the chain is all Pincer's own operators, and so runs as one loop. */
  readonly fused: boolean;

  constructor(
    /** The kind whose agents run it. */
    readonly kind: Kind<F>,
    /** The operator that each agent's ticks go through. */
    readonly chain: OperatorFunction<number, Out>,
    /** @internal The function that made the chain. Its text shows which operators it names. */
    readonly source: (operators: never) => unknown,
    /** @internal */
    readonly enabled?: (world: World) => boolean,
  ) {
    if (typeof chain !== 'function')
      fail(`The function given to ${kind.name}.does() must return an operator, such as act(…).`);
    ({ steps: this.steps, fused: this.fused } = probe(chain));
    const channels = this.steps.flatMap(({ channel }) => channel ?? []);
    const twice = channels.find((channel, i) => channels.indexOf(channel) !== i);
    if (twice)
      fail(
        `A chain of "${kind.name}" shares twice on "${twice}". Give one share() another channel.`,
      );
  }

  /** The same behaviour, but it sits out each tick in which `test` fails as its stage begins. */
  while(test: (world: World) => boolean): Behaviour<F, Out> {
    const { kind, chain, source, enabled = () => true } = this;
    return new Behaviour(kind, chain, source, (world) => enabled(world) && truth(test(world)));
  }

  /**
   * For `chronological`: it runs at random times, so many a second for each agent. A function is asked
   * again whenever something that it has read changes.
   *
   * @example infect.atRate((self) => (self.ill ? 0 : 0.1 * self.count(person, { via: contacts, ill: true })))
   */
  atRate(rate: PerAgent<F>, options: RateOptions<F> = {}): Timed {
    return new Timed(this, byRate(rate, options));
  }

  /** For `chronological`: it runs every so many seconds from an agent's birth. A function gives each next interval. */
  every(seconds: PerAgent<F>): Timed {
    return new Timed(this, byInterval(seconds));
  }

  /** For `chronological`: it runs when an agent's alarm is due. */
  on(alarm: Alarm): Timed {
    return new Timed(this, { by: 'alarm', alarm });
  }
}
