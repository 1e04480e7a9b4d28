import { checkKeys, fail, positive, show, suggest } from '../../base/errors.js';
import { finite } from '../../base/finite.js';
import { Kind, refuseKind } from '../kind.js';
import { placeOf, type Located } from '../query/places.js';
import type { Store } from '../storage/store.js';
import { AgentHandle } from '../turn/handle.js';
import type { LiveTable } from '../turn/live-table.js';
import { SolidBodies } from './solid-bodies.js';
import { SolidLocator } from './solid-locator.js';

/** The options of `solid()`. */
export interface SolidOptions<F> {
  /** A number, or the name of the field that holds each agent's own. */
  radius: number | { [K in keyof F]: F[K] extends number ? K : never }[keyof F];
}

/**
 * Makes a kind's agents discs that overlap no other solid body and no wall, whatever moves them.
 * List it in the model's `solids`.
 *
 * @example solids: [solid(person, { radius: 0.15 }), solid(crate, { radius: 'size' })]
 */
export function solid<F>(kind: Kind<F>, options: SolidOptions<NoInfer<F>>): Solid {
  if (!(kind instanceof Kind)) refuseKind(kind);
  const { name, fields } = kind;
  if (typeof options !== 'object' || options?.radius === undefined)
    fail(`solid() needs the radius of a "${name}", such as { radius: 0.3 }.`);
  checkKeys(options, ['radius'], 'solid()');
  if (fields.position?.type !== 'vec2')
    fail(`To be solid, "${name}" needs the field position: vec2().`);
  const radius = options.radius as number | string;
  const what = `The radius of solid "${name}"`;
  const numbers = Object.keys(fields).filter((field) => fields[field].type === 'number');
  if (typeof radius !== 'string') finite(positive(radius, what), what);
  else if (!numbers.includes(radius))
    fail(
      `${what} must be a number or a numeric field, not ${show(radius)}. ${suggest(radius, numbers)}`,
    );
  return new Solid(kind as Kind, radius);
}

/** What `solid()` makes. */
export class Solid {
  /** The kind whose agents are solid. */
  readonly kind: Kind;
  /** A number, or the name of a field. */
  readonly radius: number | string;

  /** @internal */
  constructor(kind: Kind, radius: number | string) {
    this.kind = kind;
    this.radius = radius;
  }

  /** @internal The engine reaches this code only through a declaration, so a program with none leaves it out. */
  enforce(all: readonly Solid[], store: Store<LiveTable>): SolidBodies {
    return new SolidBodies(all, store);
  }
}

/**
 * Puts an agent at a place without passing what lies between. A solid body takes the nearest free place.
 *
 * @example act((self) => teleport(self, base))
 */
export function teleport(agent: { readonly position: unknown }, to: Located): void {
  if (!(agent instanceof AgentHandle))
    fail('teleport() needs a live agent, such as self. Look up a copy with world.find(kind, id).');
  const locator = agent.$table.located();
  const row = agent.$table.movable(agent.$row);
  if (locator instanceof SolidLocator) locator.teleport(row, placeOf(to));
  else locator.moveTo(row, placeOf(to));
}
