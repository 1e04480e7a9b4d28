/** Teams that take no notice of the other. */
import type { Random, World } from 'pincer';
import { team } from 'pincer/strategy';
import type { Side } from './field.js';
import { lineupOf } from './lineups.js';
import { strategies, STRATEGIES, SWITCH_CHANCE } from './playbook.js';
import { player } from './player.js';

export const linedUp = (side: Side, lineup: string, random: Random) =>
  team(side, { members: player, strategies: { lineup: lineupOf(lineup, random) } });

export const fixed = (side: Side, start: (typeof STRATEGIES)[number]) =>
  team(side, { members: player, strategies, start });

/** Switches at random. It has a random stream of its own, so that a seed gives every blue team the same red. */
export function switching() {
  const anyStrategy = (world: World) => STRATEGIES[world.stream('script').int(STRATEGIES.length)];
  const red = team('red', { members: player, strategies, start: anyStrategy });
  const script = (world: World) => {
    if (world.stream('script').chance(SWITCH_CHANCE))
      red.order(world, anyStrategy(world), 'a whim');
  };
  return [script, red];
}
