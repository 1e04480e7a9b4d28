/** The team that infers the other's line-up, and answers it by payoffs learned in practice. */
import { bayesFilter, evaluate, inferStrategy, select, team } from 'pincer/strategy';
import type { Knowledge, PayoffModel, TeamOptions } from 'pincer/strategy';
import { OTHER, whereIs, type Side } from './field.js';
import { playbook, widened, type Policy, type Strategy } from './playbook.js';
import { match, player, type Player } from './player.js';

export type Engines = Omit<TeamOptions<Player, Strategy, Policy>, 'members' | 'strategies'>;

/** A team that chooses its own strategy. Whatever its engines, it has all twelve in `widened` to choose from. */
export const withEngines = (side: Side, engines: Engines) =>
  team(side, { members: player, strategies: widened, ...engines });

export const inference = inferStrategy(bayesFilter(playbook, { segments: 2, window: 10 }));

/** Evaluation only keeps scores here, and never advises a change. Selection heeds those scores. */
export const enginesOf = (side: Side, payoffs: PayoffModel) => ({
  inference: { [OTHER[side]]: inference },
  evaluation: evaluate({ afresh: false, patience: Infinity }),
  selection: select({
    payoffs,
    heed: 0.5,
    switchCost: 0.005,
  }),
});

/** What a payoff depends on besides the other team's line-up and posts, which the model reads by itself. */
export function features({ time, agents, rivals = {} }: Knowledge<Player>) {
  const { carrying, endGame } = match.get();
  const side = agents.at(0)?.team ?? 'blue';
  const counts: Record<string, number> = {};
  const add = (name: string, amount: number) => (counts[name] = (counts[name] ?? 0) + amount);
  for (const { post, carrying } of agents) {
    const { lane = post, depth } = whereIs(post);
    add('players', 0.2);
    add(`at ${post}`, 0.25);
    add(`in ${lane}`, 0.25);
    add('depth', depth / 20);
    if (carrying) add(`carrier in ${lane}`, 1);
    if (carrying) add('depth of carrier', depth / 4);
  }
  for (const { state, tick = 0 } of Object.values(rivals[OTHER[side]]?.seen ?? {})) {
    const { lane = state, depth } = whereIs(String(state));
    if (time - tick <= 6) add(`${depth > 2 ? 'runners' : 'foes'} in ${lane}`, 0.4);
  }
  const flags = { haveFlag: carrying[side], lostFlag: carrying[OTHER[side]] };
  return { ...counts, ...flags, endGame, opening: time < 6, time: time / 20 };
}
