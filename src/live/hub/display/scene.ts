import type { Team } from '../../../strategy/team/team.js';
import type { Run } from '../../../streams/run/run.js';
import { TEAM_PARAM, teamsOf, withoutTeams } from '../../../streams/run/team-params.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { Graph } from '../../../world/space/graph.js';
import type { Basemap } from '../../../world/space/basemap.js';
import type { Vector } from '../../../base/vec.js';
import type { Mark } from '../../view/marks.js';
import type { Scene } from '../../protocol/protocol.js';
import type { ViewOptions } from '../../view/view.js';
import { PALETTE } from '../../view/colours.js';
import { initialMarks } from './terrain-marks.js';

/** The default pace of a model whose step is a second or more, since real time would be too slow to watch. */
const TICKS_A_SECOND = 15;
const MAX_NAMED_REGIONS = 60;

interface SceneSource {
  /** Absent for a stream of snapshots. */
  readonly run: Run | undefined;
  readonly view: ViewOptions;
  /** Whether the hub made the run, and so can restart it. */
  readonly owned: boolean;
  /** Present if the run repeats a saved game. */
  readonly replayed: object | undefined;
}

/** What viewers are told once about a run. */
export function sceneOf(snapshot: Snapshot, { run, view, owned, replayed }: SceneSource): Scene {
  const { space, seed } = snapshot;
  const { about, tips, hints, bounds, layers = {}, links, charts = {}, study } = view;
  return {
    model: run?.model.name ?? 'world',
    about,
    tips,
    hints,
    seed,
    specs: run?.model.params ?? {},
    params: run?.params ?? {},
    strategies: owned && run ? strategiesOf(run) : undefined,
    speed: speedOf(run, view),
    can: { control: run?.pacer.hosted === false, restart: owned },
    obstacles: initialMarks(snapshot),
    basemap: space.basemap && basemapMarks(space.basemap),
    graph:
      space instanceof Graph
        ? { edges: space.edges, layout: space.layout, directed: space.directed }
        : undefined,
    bounds: typeof bounds === 'function' ? bounds(run?.params ?? {}) : bounds,
    layers,
    links,
    charts,
    keys: run && keysOf(run, view.keys ?? 'steer'),
    gently: view.gently,
    study,
    replay: replayed !== undefined,
  };
}

/** The speed that suits a run, in simulated seconds to a real one. */
export function speedOf(run: Run | undefined, view: ViewOptions): number {
  const step = run?.definition.step ?? 0;
  return view.speed ?? (step >= 1 ? step * TICKS_A_SECOND : 1);
}

function strategiesOf({ model, params, seed, definition }: Run): Scene['strategies'] {
  const own = withoutTeams(params);
  // A team that a parameter assigns is no longer among the run's own stages.
  const { stages } =
    Object.keys(own).length < Object.keys(params).length ? model.build(own, seed) : definition;
  return Object.fromEntries(
    teamsOf<Team>(stages).map(({ name, strategies }) => [
      TEAM_PARAM + name,
      Object.keys(strategies),
    ]),
  );
}

/** A parameter that can be `human` hands a player over to the keys. */
function keysOf({ model, definition }: Run, command: string): Scene['keys'] {
  const name = Object.keys(model.params).find((key) =>
    model.params[key].choices?.includes('human'),
  );
  if (name) return { command, params: { [name]: 'human' } };
  return definition.commands?.[command] && { command, params: {} };
}

function basemapMarks({ regions, roads }: Basemap): Mark<Vector>[] {
  const tinted = regions.flatMap(({ polygons }, i) =>
    polygons.map(([polygon, ...holes]) => ({
      polygon,
      holes,
      colour: PALETTE[i % PALETTE.length],
    })),
  );
  const named = regions.length <= MAX_NAMED_REGIONS ? regions : [];
  return [
    ...tinted.map((area) => ({ ...area, fill: 0.25, width: 1, opacity: 0.5 })),
    ...roads.map((line) => ({ name: 'road', line, colour: 'faint', width: 1.25, opacity: 0.8 })),
    ...named.map(({ name, centre }) => ({ text: name, at: centre, opacity: 0.7 })),
  ];
}
