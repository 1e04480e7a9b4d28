/**
 * The SiMAMT loop. A team thinks through an agent with no place, whose chains are the
 * engines. So any operator can be an engine, and Pincer's own keep their state in the snapshot.
 */
import { pipe, type OperatorFunction } from 'rxjs';
import { fail, show, suggest } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import { kind, type AgentKind } from '../../streams/kind.js';
import { sequential } from '../../streams/run/stages/sequential.js';
import type { Stage } from '../../streams/run/stages/stage.js';
import type { World } from '../../world/agent.js';
import { accountName, engineKindName } from '../../world/snapshot/records.js';
import { evaluate, type Results } from '../evaluation/evaluation.js';
import { UNKNOWN } from '../inference/belief.js';
import { inferStrategy } from '../inference/operators.js';
import type { Sighting } from '../inference/sighting.js';
import { select, type Decision } from '../selection/selection.js';
import type { Rival, Situation } from '../selection/situation.js';
import { oracle } from './oracle.js';
import { account, reports } from './orders.js';
import type { Roster } from './roster.js';
import { checkOneTeam } from './sides.js';
import { amend, announce, viewOf } from './team-state.js';
import type { TeamOptions } from './team.js';

/** What a team's members reported of one other team in one tick, each agent at most once. */
export interface Watch<S extends Sighting = Sighting> {
  readonly team: string;
  readonly tick: number;
  readonly sightings: readonly S[];
}

type Engines = Omit<TeamOptions<unknown, string, string>, 'members' | 'strategies'>;

const MAKERS = new Set<unknown>([inferStrategy, oracle, evaluate, select]);

/** The stages of one team, without those of its sub-teams. */
export function engineStages(roster: Roster, engines: Engines): Stage {
  const { name } = roster;
  const { inference = {}, evaluation, selection, scoreboard } = engines;
  if (!isRecord(inference))
    fail(`Team "${name}" needs its inference by rival, such as { red: inferStrategy(library) }.`);
  const rivals = Object.keys(inference);
  const thinkers = new Set<AgentKind<object>>();

  const engine = <In, Out>(
    example: string,
    thinker: AgentKind<object>,
    feed: (world: World) => In,
    operator: OperatorFunction<In, Out>,
    apply: (world: World, output: Out) => void,
  ): Stage => {
    if (typeof operator !== 'function')
      fail(
        `Each engine of team "${name}" must be an operator, such as ${example}, not ${show(operator)}.`,
      );
    if (MAKERS.has(operator))
      fail(`Team "${name}" was given ${operator.name} itself. Call it, as in ${example}.`);
    thinkers.add(thinker);
    return sequential(
      thinker.does(({ decide, act }) =>
        pipe(
          decide(({ world }) => feed(world)) as OperatorFunction<number, In>,
          operator,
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
      (world) => gather(world, roster, rival, rivals),
      inference[rival] as OperatorFunction<Watch, Rival>,
      (_, { belief, policies = {} }) => note(name, rival, { belief, policies }),
    ),
  );
  if (evaluation)
    stages.push(
      engine(
        'evaluate()',
        head,
        (world) => results(world, roster),
        evaluation,
        (world, { scores, advice }) => {
          amend(name, { scores, advice });
          if (advice && !selection) roster.adapt(world, advice);
        },
      ),
    );
  if (selection)
    stages.push(
      engine(
        'select({ payoffs })',
        head,
        (world) => situation(world, roster, scoreboard?.(world)),
        selection,
        (world, decision) => carryOut(world, roster, decision),
      ),
    );

  const prepare = (world: World): void => {
    roster.form(world);
    // Every team has formed by now, and no engine has run.
    if (world.tick === 2) roster.checkRivals(rivals);
    for (const thinker of thinkers) if (world.count(thinker) === 0) world.spawn(thinker);
    roster.assignRoles(world);
  };
  return [prepare, stages];
}

const engineKinds = new Map<string, AgentKind<object>>();

/** A model builds its teams for each run, and a kind is slow until it has been used for a while. */
function engineKind(name: string): AgentKind<object> {
  if (!engineKinds.has(name)) engineKinds.set(name, kind(name, {}));
  return engineKinds.get(name) as AgentKind<object>;
}

function gather(world: World, roster: Roster, team: string, rivals: string[]): Watch {
  const tick = world.tick - 1;
  const sightings = new Map<unknown, Sighting>();
  /** An agent's first sighting stands for it, and a later one counts only for another event. */
  const deeds = new Map<string, Sighting>();
  for (const member of roster.agents(world, true))
    for (const report of reports.get(member))
      for (const sighting of report.tick === tick ? report.seen : []) {
        if (sighting.team === undefined && rivals.length > 1)
          fail(`Team "${roster.name}" watches several teams, so each report must name its team.`);
        const side = String(sighting.team ?? team);
        if (side !== team && side.toLowerCase() === team.toLowerCase() && !rivals.includes(side))
          fail(
            `Team "${roster.name}" watches "${team}", and a report names "${side}". Spell them alike.`,
          );
        if (side !== team) continue;
        const first = sightings.get(sighting.agent);
        if (!first) sightings.set(sighting.agent, sighting);
        else if (sighting.event !== first.event)
          deeds.set(`${sighting.agent}\0${sighting.event}`, sighting);
      }
  const watch = { team, tick, sightings: [...sightings.values()] };
  checkOneTeam(world, roster.name, team, watch.sightings);
  if (sightings.size > 0)
    note(roster.name, team, { seen: latest(viewOf(roster.name).rivals[team]?.seen, watch) });
  return deeds.size > 0 ? { ...watch, sightings: [...watch.sightings, ...deeds.values()] } : watch;
}

/** A team cannot tell which rivals are gone, so it forgets the stalest beyond this many. */
const MAX_STALE = 256;

function latest(before: Rival['seen'], { tick, sightings }: Watch): Rival['seen'] {
  const seen = { ...before };
  for (const sighting of sightings) seen[sighting.agent] = { tick, ...sighting };
  const limit = sightings.length + MAX_STALE;
  if (Object.keys(seen).length <= limit) return seen;
  const newest = Object.entries(seen).sort(([, a], [, b]) => (b.tick ?? 0) - (a.tick ?? 0));
  return Object.fromEntries(newest.slice(0, limit));
}

function note(name: string, rival: string, news: Partial<Rival>): void {
  const { rivals } = viewOf(name);
  amend(name, { rivals: { ...rivals, [rival]: { ...(rivals[rival] ?? STRANGER), ...news } } });
}

const STRANGER: Rival = { belief: { [UNKNOWN]: 1 }, policies: {}, seen: {} };

function earnings({ name, repertoire }: Roster): Record<string, number> {
  const earned: Record<string, number> = {};
  for (const policy of repertoire) earned[policy] = account(accountName(name, policy)).get();
  return earned;
}

function results(world: World, roster: Roster): Results {
  const { strategy, policies } = viewOf(roster.name);
  return { time: world.time, strategy, policies, earned: earnings(roster) };
}

function situation(world: World, roster: Roster, scoreboard: Situation['scoreboard']): Situation {
  const { name, repertoire, choices: strategies } = roster;
  const { strategy, members, policies, rivals, scores, advice } = viewOf(name);
  const score = scoreboard?.[name] ?? Object.values(earnings(roster)).reduce((a, b) => a + b);
  const team = { strategy, strategies, playbook: roster.strategies, members, policies, repertoire };
  return { time: world.time, ...team, rivals, scores, advice, score, scoreboard };
}

const CHOICES = ['ignore', 'adopt', 'adapt', 'counter'];

function carryOut(world: World, roster: Roster, decision: Decision): void {
  const { name } = roster;
  const { choice, from, to, reason, expected = {}, learned = {} } = decision;
  if (!CHOICES.includes(choice))
    fail(`Team "${name}" cannot choose ${show(choice)}. ${suggest(String(choice), CHOICES)}`);
  if (expected !== viewOf(name).expected) amend(name, { expected, learned });
  if (choice === 'adapt') roster.adapt(world, decision);
  else if (choice !== 'ignore') roster.switchTo(world, to, choice, reason);
  else if (reason !== viewOf(name).reason)
    announce(world, { team: name, choice, from, to, reason });
}
