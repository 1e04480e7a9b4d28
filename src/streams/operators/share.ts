import type { OperatorFunction } from 'rxjs';
import { checkKeys, fail, inRange, show, trueOrFalse } from '../../base/errors.js';
import { immutable, isRecord, plainList } from '../../base/plain.js';
import type { FieldSpec } from '../../world/fields.js';
import { Criteria } from '../../world/query/criteria.js';
import { Traversal, type AnyVia } from '../../world/query/traversal.js';
import type { DataColumn } from '../../world/storage/column.js';
import type { AgentHandle } from '../../world/turn/handle.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { context, type Driver } from '../chain/context.js';
import { stepOperator } from '../chain/plan.js';
import { step } from '../chain/step.js';
import { ticksIn } from '../chain/timeline.js';
import { Channel, heardNearby } from './channel.js';
import { Outbox } from './outbox.js';

/** The options of a chain's `share`. */
export interface ShareOptions {
  /** Agents hear one another on the same channel, across kinds. The default is `team`. */
  channel?: string;
  /** Who is heard. Teammates have the same `team` field, or if they have none, the same kind. The default is `team`. */
  audience?: 'team' | 'everyone';
  /** How far away a speaker can be heard. By default there is no limit. */
  radius?: number;
  /** The links that a message travels along, from the speaker. With them, the audience is by default `everyone`. */
  via?: AnyVia;
  /** Whether the terrain must leave a line of sight to a speaker, so that walls block a message. The default is false. */
  visible?: boolean;
  /** Seconds until a message arrives, rounded up to whole ticks. The default is 0. */
  delay?: number;
  /** The chance that a listener misses another's message. The default is 0. */
  loss?: number;
}

const OUTBOX: FieldSpec = Object.freeze({ type: 'data', default: Object.freeze([]) });

export function share<In, Out>(
  say: (self: AgentHandle, input: unknown) => unknown,
  options: ShareOptions = {},
): OperatorFunction<In, Out> {
  checkKeys(
    options,
    ['channel', 'audience', 'radius', 'via', 'visible', 'delay', 'loss'],
    'share()',
  );
  const { channel = 'team', radius = Infinity, via, delay = 0, loss = 0 } = options;
  const { audience = via ? 'everyone' : 'team' } = options;
  if (audience !== 'team' && audience !== 'everyone')
    fail(`The audience of share() is 'team' or 'everyone', not ${show(audience)}.`);
  inRange(radius, 'The radius of share()', 0);
  inRange(delay, 'The delay of share()', 0);
  inRange(loss, 'The loss of share()', 0, 1);
  if (via !== undefined && !(via instanceof Traversal))
    fail(`"via" of share() takes links, not ${show(via)}.`);
  const visible = trueOrFalse(options.visible ?? false, '"visible" of share()');
  const speakers = new Criteria().read({ within: radius, via: via?.reversed, visible }, []);
  const name = `share:${channel}`;
  const byTeam = audience === 'team';
  const key = `${audience} ${name}`;

  const everywhere = (table: LiveTable): Channel => {
    const { channels } = context.driver as Driver;
    if (!channels.has(key)) channels.set(key, new Channel(table.turn.store, name, byTeam));
    return channels.get(key) as Channel;
  };
  const speak = (self: AgentHandle, input: unknown): void => {
    const value = say(self, input);
    if (value !== undefined) post(self.$table, name, value, delay);
  };
  const hear = ({ $table: table, id }: AgentHandle, input: unknown): object => {
    let heard =
      radius < Infinity || via || visible
        ? heardNearby(table, name, byTeam, speakers)
        : everywhere(table).heardBy(table);
    if (loss > 0) {
      const random = table.turn.store.streams.named(name);
      heard = plainList([...heard].filter(({ from }) => from === id || !random.chance(loss)));
    }
    return isRecord(input) ? Object.assign({}, input, { heard }) : { heard };
  };
  return stepOperator(
    step('share', speak, { passes: true, channel }),
    step('share', hear, { plain: true }),
  );
}

function post(table: LiveTable, name: string, value: unknown, delay: number): void {
  const { store } = table.turn;
  const { tick, step } = store;
  if (delay > 0) store.requireTick('The delay of share() counts whole ticks');
  const row = table.actorRow;
  const column = table.memories.named(name, OUTBOX) as DataColumn;
  const message = Object.freeze({ from: table.ids.data[row], tick, value: immutable(value) });
  column.data[row] = Outbox.of(column.data[row]).post(message, tick + ticksIn(delay, step));
  column.touch(row);
}
