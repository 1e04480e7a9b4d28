/**
 * The SiMAMT loop: inference, evaluation and selection. A team runs them as the chains of an agent
 * with no place. So any operator can be an engine, and one that is built on `fold` keeps its state
 * in the snapshot.
 */
import { pipe, type Observable, type OperatorFunction } from 'rxjs';
import { fail, show, suggest } from '../../../base/errors.js';
import { isRecord } from '../../../base/plain.js';
import type { AgentKind } from '../../../streams/kind.js';
import { sequential } from '../../../streams/run/stages/sequential.js';
import type { Stage } from '../../../streams/run/stages/stage.js';
import type { World } from '../../../world/agent.js';
import { engineKindName } from '../../../world/snapshot/records.js';
import type { Decision } from '../../selection/decision.js';
import type { Rival } from '../../selection/situation.js';
import { assignRoles } from '../roster/assign-roles.js';
import { formTeam } from '../roster/form-team.js';
import { adapt, switchTo } from '../roster/issue-orders.js';
import type { Roster } from '../roster/roster.js';
import { amend, announce, viewOf } from '../team-state.js';
import { checkRivals } from './check-rivals.js';
import { engineKind } from './engine-kind.js';
import type { EngineOptions } from './engine-options.js';
import { resultsOf, situationOf } from './inputs.js';
import { noteRival, watchOf, type Watch } from './watch.js';

/** The stages of one team, without those of its sub-teams. */
export function engineStages(roster: Roster, engines: EngineOptions): Stage {
  const { name } = roster;
  const { inference = {}, evaluation, selection, scoreboard } = engines;
  if (!isRecord(inference))
    fail(`Team "${name}" needs its inference by rival, such as { red: inferStrategy(library) }.`);
  const rivals = Object.keys(inference);
  const engineAgents = new Set<AgentKind<object>>();

  const engine = <In, Out>(
    example: string,
    engineAgent: AgentKind<object>,
    feed: (world: World) => In,
    operator: OperatorFunction<In, Out>,
    apply: (world: World, output: Out) => void,
  ): Stage => {
    if (typeof operator !== 'function')
      fail(
        `Each engine of team "${name}" must be an operator, such as ${example}, not ${show(operator)}.`,
      );
    const checked: typeof operator = (source) => {
      const result: unknown = operator(source);
      // A function that makes an operator returns one, where an operator returns a stream.
      if (typeof result === 'function')
        fail(`Team "${name}" was given ${operator.name} itself. Call it, as in ${example}.`);
      return result as Observable<Out>;
    };
    engineAgents.add(engineAgent);
    return sequential(
      engineAgent.does(({ decide, act }) =>
        pipe(
          decide(({ world }) => feed(world)) as OperatorFunction<number, In>,
          checked,
          act(({ world }, output) => apply(world, output)),
        ),
      ),
    );
  };

  const head = engineKind(engineKindName(name));
  const stages = rivals.map((rival, i) =>
    engine(
      'inferStrategy(library)',
      // Each filter needs an agent of its own to remember in.
      i === 0 ? head : engineKind(engineKindName(name, rival)),
      (world) => watchOf(world, roster, rival, rivals),
      inference[rival] as OperatorFunction<Watch, Rival>,
      (_, { belief, policies = {} }) => noteRival(name, rival, { belief, policies }),
    ),
  );
  if (evaluation)
    stages.push(
      engine(
        'evaluate()',
        head,
        (world) => resultsOf(world, roster),
        evaluation,
        (world, { scores, advice }) => {
          amend(name, { scores, advice });
          if (advice && !selection) adapt(world, roster, advice);
        },
      ),
    );
  if (selection)
    stages.push(
      engine(
        'select({ payoffs })',
        head,
        (world) => situationOf(world, roster, scoreboard?.(world)),
        selection,
        (world, decision) => carryOut(world, roster, decision),
      ),
    );

  const prepare = (world: World): void => {
    formTeam(world, roster);
    // Every team has formed by now, and no engine has run.
    if (world.tick === 2) checkRivals(roster, rivals);
    for (const engineAgent of engineAgents)
      if (world.count(engineAgent) === 0) world.spawn(engineAgent);
    assignRoles(world, roster);
  };
  return [prepare, stages];
}

const CHOICES = ['ignore', 'adopt', 'adapt', 'counter'];

function carryOut(world: World, roster: Roster, decision: Decision): void {
  const { name } = roster;
  const { choice, from, to, reason, expected = {}, learned = {} } = decision;
  if (!CHOICES.includes(choice))
    fail(`Team "${name}" cannot choose ${show(choice)}. ${suggest(String(choice), CHOICES)}`);
  if (expected !== viewOf(name).expected) amend(name, { expected, learned });
  if (choice === 'adapt') adapt(world, roster, decision);
  else if (choice !== 'ignore') switchTo(world, roster, to, choice, reason);
  else if (reason !== viewOf(name).reason)
    announce(world, { team: name, choice, from, to, reason });
}
