import { amend, announce, teams } from '../../strategy/team/team-state.js';
import type { Team } from '../../strategy/team/team.js';
import type { Checkpoint } from '../../streams/run/checkpoint-format.js';
import type { Model } from '../../streams/run/model.js';
import { run } from '../../streams/run/run.js';
import { teamsOf } from '../../streams/run/team-params.js';
import type { World } from '../../world/agent.js';

/**
 * A team's strategy is in the snapshot, so a parameter that names its `start` would do nothing in a
 * fork. This gives the edit that orders each such team to its new strategy, if there is any.
 */
export function teamOrders(
  model: Model,
  saved: Checkpoint,
  params: Checkpoint['params'],
): ((world: World) => void) | undefined {
  const { firstSeed: seed, tick } = saved.snapshot;
  if (tick === 0) return undefined; // Teams form in tick 1.
  const teamsUnder = (each: Checkpoint['params']): Team[] =>
    teamsOf<Team>(model.build(each, seed).stages);
  const startOf = (team: Team, each: Checkpoint['params']): string | undefined =>
    team.start === undefined || typeof team.start === 'string'
      ? team.start
      : team.get(run(model, { seed, params: each, ticks: 1 }).step())?.strategy;
  const before = model.resolve(saved.params);
  const earlier = teamsUnder(before);
  const orders = teamsUnder(params).flatMap((team) => {
    const was = earlier.find(({ name }) => name === team.name);
    const start = was && startOf(team, params);
    return was && start !== undefined && start !== startOf(was, before) ? [[team.name, start]] : [];
  });
  if (orders.length === 0) return undefined;
  return (world) => {
    for (const [team, to] of orders) {
      const from = teams.get()[team]?.strategy ?? to;
      if (from === to) continue;
      announce(world, { team, choice: 'order', from, to, reason: "the fork's parameters name it" });
      // A team that a run inherits deals out the roles of its strategy in its first tick.
      amend(team, { strategy: to, scores: {}, advice: null });
    }
  };
}
