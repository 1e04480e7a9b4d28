import { checkKeys, fail, inRange, show, suggest } from '../../base/errors.js';
import { immutable, isRecord } from '../../base/plain.js';
import type { Random } from '../../base/random.js';
import type { MoveTable } from '../inference/library/library.js';

/** A move from one position to a linked one. */
export interface Move<N extends string = string> {
  /** The position that it leads to. */
  readonly to: N;
  /** Its probability, given that the agent moves. */
  readonly chance: number;
  /** As a fraction of the agent's top speed. */
  readonly speed: number;
}

/** For each position, the moves from it: a weight, or a weight with a speed. */
export type Moves<N extends string = string> = {
  readonly [From in N]: {
    readonly [To in NoInfer<N>]?: number | { readonly weight: number; readonly speed?: number };
  };
};

/** What `movementDiagram()` makes. */
export interface MovementDiagram<N extends string = string> {
  /** Every link, from both of its ends. */
  readonly moves: Readonly<Record<N, readonly Move<N>[]>>;
  /** Draws a move, or `undefined` at a position that is never left. */
  next(from: N, random: Random): Move<N> | undefined;
  /** The diagram as a policy for a library, for an agent that moves with this chance in a tick. */
  table(moving: number | ((position: N) => number)): MoveTable;
}

/**
 * A movement diagram: a graph of positions, linked both ways. It says where an agent goes if it
 * moves; its policy and strategy decide whether it does. A way back that is not given has the
 * chance 0, and each position's weights are scaled to add up to 1.
 *
 * @example
 * const advance = movementDiagram({
 *   base: { left: 3, right: { weight: 1, speed: 0.5 } },
 *   left: { base: 1 },
 *   right: {},
 * });
 */
export function movementDiagram<N extends string>(given: Moves<N>): MovementDiagram<N> {
  if (!isRecord(given)) fail(`A movement diagram is an object of positions, not ${show(given)}.`);
  const names = Object.keys(given) as N[];
  const links = new Map(names.map((from) => [from, read(from, given)]));
  for (const [from, moves] of links)
    for (const { to, speed } of moves) {
      const back = links.get(to) as Move<N>[];
      if (!back.some((move) => move.to === from)) back.push({ to: from, chance: 0, speed });
    }
  const moves = immutable(Object.fromEntries(links) as unknown) as MovementDiagram<N>['moves'];
  const odds = new Map(names.map((from) => [from, moves[from].map(({ chance }) => chance)]));
  return {
    moves,
    next(from, random) {
      const chances =
        odds.get(from) ??
        fail(`The diagram has no position ${show(from)}. ${suggest(String(from), names)}`);
      return chances.some(Boolean) ? moves[from][random.weighted(chances)] : undefined;
    },
    table: (moving) =>
      Object.fromEntries(
        names.map((from) => {
          const asked = typeof moving === 'function' ? moving(from) : moving;
          inRange(asked, `The chance of moving from "${from}"`, 0, 1);
          const going = moves[from].some(({ chance }) => chance > 0) ? asked : 0;
          const row: Record<string, number> = { [from]: 1 - going };
          for (const { to, chance } of moves[from]) row[to] = (row[to] ?? 0) + going * chance;
          return [from, row];
        }),
      ),
  };
}

function read<N extends string>(from: N, given: Moves<N>): Move<N>[] {
  if (!isRecord(given[from]))
    fail(`Position "${from}" needs an object of moves, not ${show(given[from])}.`);
  const moves = Object.entries(given[from] as Moves[string]).map(([to, move]) => {
    const place = `move from "${from}" to "${to}"`;
    if (!Object.hasOwn(given, to))
      fail(`The ${place} leads to no position. ${suggest(to, Object.keys(given))}`);
    const full = isRecord(move) ? move : { weight: move as number };
    checkKeys(full, ['weight', 'speed'], `The ${place}`);
    const { weight, speed = 1 } = full as { weight: number; speed?: number };
    inRange(weight, `The weight of the ${place}`, 0, 1e300);
    return { to: to as N, weight, speed: inRange(speed, `The speed of the ${place}`, 1e-6, 1) };
  });
  const total = moves.reduce((sum, { weight }) => sum + weight, 0) || 1;
  return moves.map(({ to, weight, speed }) => ({ to, chance: weight / total, speed }));
}
