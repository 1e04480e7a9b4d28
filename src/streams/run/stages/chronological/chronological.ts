import { fail, show } from '../../../../base/errors.js';
import { Alarm } from '../../../../world/alarm.js';
import type { Behaviour } from '../../../kind.js';
import { Timed } from '../../../timed.js';
import { Activation, type StageEngine } from '../activation.js';
import { EventLoop } from './event-loop.js';

/**
 * A stage in continuous time. It fires its behaviours' events in the order of their exact times,
 * across agents, up to the end of the tick. Each may change anyone, and `world.time` is its time.
 *
 * @example chronological(infect.atRate((self) => (self.ill ? 0.5 : 0)), recover.on(recovery))
 */
export const chronological = (...behaviours: Timed[]): Activation =>
  new Chronological(behaviours as Timed<Behaviour>[]);

class Chronological extends Activation {
  constructor(private readonly timed: readonly Timed<Behaviour>[]) {
    super('chronological', timed.map(behaviourOf));
    const alarms = timed.flatMap(({ behaviour: { kind }, timing }) =>
      timing.by === 'alarm'
        ? `"${kind.name}" wait for an alarm named "${nameOf(timing.alarm)}"`
        : [],
    );
    const twice = alarms.find((alarm, i) => alarms.indexOf(alarm) !== i);
    if (twice) fail(`Two behaviours of ${twice}. Join them, or give each its own alarm.`);
  }

  compile(engine: StageEngine): () => void {
    return new EventLoop(this.timed, engine).run;
  }
}

const nameOf = (alarm: Alarm): string =>
  alarm instanceof Alarm
    ? alarm.name
    : fail(`on() takes an alarm, made with alarm(), not ${show(alarm)}.`);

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
