/** Typed events: declaring them, and the operators by which a chain hears them. */
import type { OperatorFunction } from 'rxjs';
import { fail, show } from '../../base/errors.js';
import { checkArity } from '../../base/options.js';
import { isObject } from '../../base/plain.js';
import { checkName } from '../../world/kind.js';
import type { WorldEvent } from '../../world/storage/store.js';
import { activeTurn } from '../../world/turn/turn.js';
import { context, type Driver } from '../chain/context.js';
import { transducerOperator } from '../chain/plan.js';
import { NOTHING } from '../chain/transducer.js';
import { MAX_WAITING, Queue } from './queue.js';

/** An event of one type, as it is told or emitted. */
export interface Told<T = unknown, Name extends string = string> extends WorldEvent<T> {
  readonly type: Name;
  /** The id of the agent that told it, if an agent did. */
  readonly from?: number;
}

/** An agent, a copy of one, or its id. */
export type Listener = number | { readonly id: number };

/** What follows an event's type in a call: its data, which may be left out if it has none. */
export type DataOf<T> = undefined extends T ? [data?: T] : [data: T];

/**
 * Declares a type of event, which carries data of the type `T`.
 *
 * @example
 * const hit = event<{ damage: number }>('hit');
 * act((self, { foe }) => hit.tell(foe, { damage: 3 }));
 */
export function event<T = undefined, const Name extends string = string>(
  type: Name,
): EventType<T, Name> {
  checkArity(arguments, 1, 'event()', "Give its data's type as in event<number>('paid').");
  checkName(type, 'An event');
  return new EventType(type);
}

/** A type of event, as `event` declares it. */
export class EventType<T = unknown, Name extends string = string> {
  /** Whether a value is an event of this type. It narrows a stream, as in `run.event$.pipe(filter(hit.is))`. */
  readonly is = (value: unknown): value is Told<T, Name> =>
    isObject(value) && (value as Told).type === this.type && 'tick' in value;

  /** @internal `on` and `mergeOn` find their code here, so a program with no events bundles none of it. */
  readonly listen = listen;

  constructor(
    /** The name that each event of this type has as its `type`. */
    readonly type: Name,
  ) {}

  /**
   * Tells an agent, whose chains hear it in their first turn after this stage. Returns false, and
   * tells nobody, if that agent has died.
   */
  tell(listener: Listener, ...[data]: DataOf<T>): boolean {
    activeTurn(`Telling "${this.type}"`);
    return (context.driver as Driver).tell(idOf(listener, this.type), this.type, data);
  }

  /** Reports it to the world outside, as `world.emit` does. */
  emit(...[data]: DataOf<T>): void {
    activeTurn(`Emitting "${this.type}"`).world.emit(this.type, data);
  }
}

/** Whether `value` was made with `event`. Unlike `instanceof`, it does not pull the class into a bundle. */
export const isEventType = (value: unknown): value is EventType =>
  isObject(value) && 'listen' in value && 'tell' in value;

/** The id of the agent that an event of this type is told to. */
export function idOf(listener: Listener, type: string): number {
  const id = isObject(listener) ? listener.id : listener;
  return Number.isInteger(id)
    ? id
    : fail(`"${type}" is told to one agent, or to its id, not to ${show(listener)}.`);
}

/** The events of any of these types. */
export type ToldOf<Types> = Types extends EventType<infer T, infer Name> ? Told<T, Name> : never;

/** The operator `on`, which emits the events that an agent is told, or `mergeOn`, which passes its input on too. */
export function hear(
  operator: 'on' | 'mergeOn',
  types: readonly unknown[],
): OperatorFunction<unknown, unknown> {
  const checked = (types.length > 0 ? types : [undefined]).map((type) =>
    isEventType(type)
      ? type
      : fail(`${operator}() takes types of event, made with event(), not ${show(type)}.`),
  );
  return checked[0].listen(operator, [...new Set(checked.map(({ type }) => type))]);
}

function listen(operator: string, listens: readonly string[]): OperatorFunction<unknown, unknown> {
  const merges = operator === 'mergeOn';
  return transducerOperator(operator, {
    layout: { values: ['events'] },
    listens,
    enqueue({ table, values }, row, event) {
      const queue = Queue.of(values[0].data[row]);
      if (queue.length === MAX_WAITING)
        fail(
          `At most ${MAX_WAITING} events can wait for ${table.kind.name} ${table.ids.data[row]}.`,
        );
      values[0].data[row] = queue.push(event);
      values[0].touch(row);
    },
    next: (_, value) => (merges ? value : NOTHING),
    poll(port) {
      if (port.value(0) === undefined) return;
      const events = Queue.of<Told>(port.value(0));
      port.setValue(0, undefined);
      // A save may hold events of a type that a patch has stopped listening for.
      for (let i = 0; i < events.length; i++)
        if (listens.includes(events.at(i).type)) port.emit(events.at(i));
    },
    busy: () => true,
  });
}
