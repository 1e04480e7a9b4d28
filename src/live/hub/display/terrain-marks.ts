/** How a terrain is drawn. */
import type { Vector } from '../../../base/vec.js';
import { exactly } from '../../../world/internal.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Terrain } from '../../../world/space/space.js';
import type { Arrangement } from '../../../world/terrain/arrangement.js';
import { sameFixtures, UNCHANGED } from '../../../world/terrain/changes.js';
import { LevelArrangement } from '../../../world/terrain/levels/level-arrangement.js';
import { trace } from '../../../world/terrain/levels/trace.js';
import type { Shape } from '../../../world/terrain/shapes.js';
import type { Mark } from '../../view/marks.js';

type Style = Pick<Mark, 'name' | 'colour' | 'fill' | 'width' | 'dashed' | 'opacity'>;

const SOLID: Style = { name: 'obstacle', colour: 'solid', fill: 1, width: 1 };
const CLOSED: Style = { name: 'closed door', colour: 'orange', fill: 1, width: 1 };
const OPEN: Style = { name: 'open door', colour: 'orange', dashed: true, width: 1 };
/** Beyond this many different costs, they are drawn in bands that double. */
const MAX_COSTS = 6;

/** The walls and costs with which a run begins. */
export function initialMarks(snapshot: Snapshot): Mark<Vector>[] {
  const arrangement = arrangementOf(snapshot, {});
  return arrangement ? fixedMarks(arrangement) : [];
}

/** Draws what differs from tick to tick. */
export class TerrainMarks {
  #last: { fixtures: object; marks: Mark<Vector>[] } | undefined;

  /** `marks` are the doors and added shapes. `obstacles` replace the scene's, if those have changed. */
  of(snapshot: Snapshot): { marks: Mark<Vector>[]; obstacles?: Mark<Vector>[] } {
    const arrangement = arrangementOf(snapshot, snapshot.state);
    if (!arrangement) return { marks: [] };
    const { doors, changes } = arrangement;
    const marks = [
      ...doors.flatMap(({ open, shapes }) => marksOf(shapes, open ? OPEN : CLOSED)),
      ...marksOf(changes.added, SOLID),
    ];
    if (sameFixtures(changes, UNCHANGED)) return { marks };
    const { fixtures } = arrangement;
    if (this.#last?.fixtures !== fixtures)
      this.#last = { fixtures, marks: fixedMarks(arrangement) };
    return { marks, obstacles: this.#last.marks };
  }
}

const arrangementOf = ({ space }: Snapshot, state: Snapshot['state']): Arrangement | undefined =>
  exactly((space.basemap?.obstacles as Terrain | undefined) ?? space.terrain)?.asOf(state)
    .arrangement;

function fixedMarks(arrangement: Arrangement): Mark<Vector>[] {
  const { shapes } = arrangement.fixtures.geometry;
  if (!(arrangement instanceof LevelArrangement)) return marksOf(shapes, SOLID);
  return [...costMarks(arrangement), ...marksOf(shapes, { ...SOLID, name: 'wall' })];
}

function costMarks(arrangement: LevelArrangement): Mark<Vector>[] {
  const { columns, place } = arrangement.blueprint.frame;
  const ground = arrangement.ground();
  const differing = (costs: Float64Array): number[] =>
    [...new Set(costs)].filter((cost) => cost !== 1 && cost < Infinity).sort((a, b) => a - b);
  const exact = differing(ground).length <= MAX_COSTS;
  const bands = exact ? ground : ground.map((cost) => 2 ** Math.round(Math.log2(cost)));
  return differing(bands).flatMap((band) =>
    marksOf(
      trace(
        new Uint8Array(bands.length).map((_, cell) => +(bands[cell] === band)),
        columns,
        place,
      ),
      {
        name: `costs ${exact ? '' : 'about '}${+band.toPrecision(3)}`,
        colour: band > 1 ? 'purple' : 'green',
        fill: Math.min(0.6, 0.12 + 0.1 * Math.abs(Math.log2(band))),
        width: 0,
      },
    ),
  );
}

const marksOf = (shapes: readonly Shape[], style: Style): Mark<Vector>[] =>
  shapes.map((shape) => {
    if (shape.type === 'circle') return { circle: shape.centre, radius: shape.radius, ...style };
    if (shape.type === 'polygon') return { polygon: shape.points, holes: shape.holes, ...style };
    const line = [shape.from, shape.to];
    if (style.dashed) return { line, ...style };
    return { line, thickness: shape.thickness, ...style, width: 3 };
  });
