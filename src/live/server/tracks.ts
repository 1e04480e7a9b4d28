/** Recorded tracks as a model that follows them, so that the viewer can play them. */
import { groupBy } from '../../base/groups.js';
import { cos, sin, TAU } from '../../base/math.js';
import type { Vector } from '../../base/vec.js';
import { quantile } from '../../base/statistics/quantile.js';
import type { FileRow } from '../../strategy/tracks/file-row.js';
import { sureAt, type Belief, type Evidence } from '../../strategy/inference/belief.js';
import type { TrackPlayer } from '../../node/tracks/replay.js';
import { inWords, percent } from '../../node/tracks/summary.js';
import { teams, type TeamView } from '../../strategy/team/team-state.js';
import { kind } from '../../streams/kind.js';
import { model, type Definition } from '../../streams/run/model.js';
import type { World } from '../../world/agent.js';
import { oneOf, vec2 } from '../../world/fields.js';
import { view } from '../view/view.js';
import { look } from '../view/look.js';
import type { ModelWithView } from '../hub/options.js';

const fields = { position: vec2(), name: '', side: '', role: '', state: '', event: '' };
const [member, thing] = [kind('agent', fields), kind('neutral', fields)];
/** The team that stands for the observer in the viewer's panel of teams. */
const OBSERVER = 'inference';
const MAX_TICKS = 3000;
/** Past this many teams in a match, the panel follows only the first. */
const MAX_TEAMS = 4;
const SECONDS_A_MATCH = 20;

/** `replay` gives the beliefs, if there is a library. */
export function tracksModel(
  tracks: readonly FileRow[][],
  about: string,
  replay?: TrackPlayer,
): ModelWithView {
  const matches = groupBy(tracks, ([{ match }]) => String(match ?? 1));
  const rows = tracks.flat();
  const spots = rows.some(({ position }) => position) ? undefined : circleOfStates(rows);
  const placeOf = (row: FileRow): Vector | undefined => row.position ?? spots?.get(nameOf(row));
  const lengths = tracks.map((track) => track[track.length - 1].tick - track[0].tick);
  const waits = tracks.flatMap((track) =>
    track.map(({ tick }, i) => tick - (track[i - 1]?.tick ?? tick)),
  );
  const step =
    Math.max(quantile(waits.filter(Boolean), 0.25), quantile(lengths, 1) / MAX_TICKS) || 1;
  const params = { match: oneOf(...([...matches.keys()] as [string])) };
  const played = model('tracks', params, ({ match }) =>
    definitionOf(matches.get(match) as FileRow[][], step, placeOf, replay),
  );
  const boxOf = (some: readonly FileRow[]): number[] =>
    (['x', 'y'] as const).flatMap((axis) => {
      const values = some.map((row) => placeOf(row)?.[axis] as number).filter(Number.isFinite);
      return [quantile(values, 0), quantile(values, 1)];
    });
  const sideOf = ([left, right, bottom, top]: number[]): number =>
    Math.max(right - left, top - bottom);
  const box = boxOf(rows);
  const [left, right, bottom, top] = box;
  const usual = quantile(
    [...matches.values()].map((own) => sideOf(boxOf(own.flat()))),
    0.5,
  );
  // Matches that share no ground are each drawn to fit.
  const scattered = usual > 0 && usual < sideOf(box) / 4;
  const size = (scattered ? usual : sideOf(box)) / 80 || 1;
  const speed = Math.max(5 * step, quantile(lengths, 0.5) / SECONDS_A_MATCH);
  const label = ({ name, role }: { name: string; role: string }): string =>
    role ? `${name}: ${role}` : name;
  return {
    model: played,
    view: view(played, {
      about,
      speed,
      bounds: scattered
        ? undefined
        : [left - 8 * size, bottom - 8 * size, right + 8 * size, top + 8 * size],
      looks: [
        look(member, { shape: 'circle', size, colourBy: 'side', label, trail: 2 * speed }),
        look(thing, { shape: 'ring', size: 0.7 * size, colour: 'ink', label }),
      ],
      marks: () =>
        [...(spots ?? [])].map(([text, { x, y }]) => ({ text, at: { x: 1.12 * x, y: 1.12 * y } })),
    }),
  };
}

const nameOf = ({ state, event }: FileRow): string => String(state ?? event);

/** Tracks with no positions are drawn on a ring of their states, in the order of first sight. */
function circleOfStates(rows: readonly FileRow[]): Map<string, Vector> {
  const names = [...new Set(rows.map(nameOf))];
  const angle = (i: number): number => (TAU * i) / names.length;
  return new Map(names.map((name, i) => [name, { x: sin(angle(i)), y: cos(angle(i)) }]));
}

function definitionOf(
  tracks: readonly FileRow[][],
  step: number,
  placeOf: (row: FileRow) => Vector | undefined,
  replay: TrackPlayer | undefined,
): Definition {
  const start = tracks.reduce((least, [{ tick }]) => Math.min(least, tick), Infinity);
  const tickOf = ({ tick }: FileRow): number => Math.ceil((tick - start) / step - 1e-9);
  const end = tracks.reduce((most, track) => Math.max(most, tickOf(track[track.length - 1])), 0);
  const times = Array.from({ length: end + 1 }, (_, tick) => start + (tick + 1e-9) * step);
  const sides = tracks.map((track, t) => ({
    side: String(track[0].team ?? 'the team'),
    due: groupBy(track, tickOf),
    lasts: new Map(track.map((row) => [row.agent, tickOf(row)])),
    ids: new Map<unknown, number>(),
    beliefs: replay && t < MAX_TEAMS ? beliefsOf(replay, track, times) : [],
  }));

  function show(world: World): void {
    const views: Record<string, Partial<TeamView>> = {};
    const rivals: Record<string, Pick<Belief, 'belief'>> = {};
    for (const { side, due, lasts, ids, beliefs } of sides) {
      for (const row of due.get(world.tick) ?? []) {
        applyRow(world, row, placeOf(row), side, ids);
        if (row.strategy) views[side] = { strategy: row.strategy };
      }
      const { belief, decision } = beliefs[world.tick] ?? {};
      for (const agent of world.all(member))
        if (agent.side !== side) continue;
        else if ((lasts.get(agent.name) as number) < world.tick - end / 20 && lasts.size > 1)
          agent.die();
        else agent.role = likeliest(belief?.policies[agent.name] ?? {});
      if (belief) rivals[side] = { belief: belief.belief };
      if (decision) world.emit('decision', { team: side, ...decision });
    }
    const strategy = Object.values(rivals)
      .map(({ belief }) => likeliest(belief))
      .join(', ');
    if (replay) views[OBSERVER] = { strategy, rivals };
    const whole = Object.entries(views).map(([name, own]) => [
      name,
      { rivals: {}, scores: {}, expected: {}, ...own },
    ]);
    teams.set({ ...teams.get(), ...(Object.fromEntries(whole) as Record<string, TeamView>) });
  }

  return { step, setup: show, stages: [show], until: ({ tick }) => tick >= end };
}

/** Moves the agent of a row, which enters the world when it first has a place. */
function applyRow(
  world: World,
  row: FileRow,
  place: Vector | undefined,
  side: string,
  ids: Map<unknown, number>,
): void {
  const sort = row.neutral ? thing : member;
  const position = place && { x: place.x, y: place.y };
  if (position && !ids.has(row.agent))
    ids.set(row.agent, world.spawn(sort, { position, name: String(row.agent), side }));
  const agent = ids.has(row.agent) && world.find(sort, ids.get(row.agent) as number);
  if (!agent) return;
  if (position) agent.position = position;
  agent.state = String(row.state ?? agent.state);
  agent.event = String(row.event ?? '');
}

const likeliest = (chances: Readonly<Record<string, number>>): string =>
  Object.entries(chances).reduce((a, b) => (b[1] > a[1] ? b : a), ['', 0])[0];

/** The belief at each time, and whenever another strategy becomes sure, the evidence for it. */
function beliefsOf(
  replay: TrackPlayer,
  track: readonly FileRow[],
  times: readonly number[],
): { belief: Belief; decision?: object }[] {
  let held = '?';
  return Array.from(replay.states(track, times), (moment) => {
    const belief = replay.belief(track, moment);
    if (belief.best === held || belief.confidence < sureAt(belief)) return { belief };
    const [from, to] = [held, (held = belief.best)];
    const against = ({ favours }: Evidence): number => +(favours !== to);
    const evidence = replay.matcher.evidence(moment.state).sort((a, b) => against(a) - against(b));
    const reason = evidence.slice(0, 2).map(inWords).join('; ');
    return { belief, decision: { choice: percent(belief.confidence), from, to, reason } };
  });
}
