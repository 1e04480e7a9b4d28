/** The links of a frame: which agents they join, and how they are drawn. */
import { clamp } from '../../../base/math.js';
import { searchIds } from '../../../world/storage/cells.js';
import type { LiveFrame } from '../../protocol/frames.js';
import type { Scene } from '../../protocol/protocol.js';
import type { LinkLook } from '../../view/view.js';
import { paint } from '../theme.js';
import type { Camera } from './camera.js';
import type { PositionsByKind } from './motion.js';

/** A set of links, or a reference field that the view names. An end of −1 is nobody. */
export interface DrawnLinks {
  readonly name: string;
  readonly directed: boolean;
  readonly from: Float64Array;
  readonly to: Float64Array;
  readonly look: LinkLook;
}

const ARROWS_UP_TO = 2000;
const BARB = 6;

export function drawnLinksOf(frame: LiveFrame, { links: looks = {} }: Scene): DrawnLinks[] {
  const sets = Object.entries(frame.links ?? {}).map(([name, { directed, from, to }]) => ({
    name,
    directed,
    from,
    to,
  }));
  const references = Object.values(frame.kinds).flatMap(({ ids, fields, columns }) =>
    Object.keys(looks)
      .filter((name) => Object.hasOwn(fields, name) && fields[name].type === 'reference')
      .map((name) => ({ name, directed: true, from: ids, to: columns[name] as Float64Array })),
  );
  return [...sets, ...references]
    .map((set) => ({ ...set, look: (looks[set.name] as LinkLook | undefined) ?? {} }))
    .filter(({ look }) => !look.hidden);
}

export const linkColour = ({ look }: DrawnLinks): string => look.colour ?? 'grey';

/** Draws each link whose ends are both drawn. Where the space wraps, one that crosses an edge is left out. */
export function drawLinks(
  pen: CanvasRenderingContext2D,
  camera: Camera,
  sets: readonly DrawnLinks[],
  positions: PositionsByKind,
  { size, wraps }: LiveFrame['space'],
): void {
  const kinds = [...positions.values()];
  const find = (id: number, point: Float64Array): boolean =>
    kinds.some(({ ids, points }) => {
      const row = searchIds(ids, ids.length, id);
      for (let axis = 0; axis < 3; axis++) point[axis] = points[3 * row + axis];
      return ids[row] === id;
    });
  const [a, b] = [new Float64Array(3), new Float64Array(3)];
  const crosses = (): boolean =>
    size.some((extent, axis) => wraps[axis] && Math.abs(a[axis] - b[axis]) > extent / 2);
  pen.save();
  for (const set of sets) {
    const { from, to, directed, look } = set;
    pen.strokeStyle = paint(linkColour(set));
    pen.lineWidth = look.width ?? 1;
    // The more links there are, the fainter each is, so that the agents still show.
    pen.globalAlpha = look.opacity ?? clamp(14 / Math.sqrt(from.length), 0.06, 0.7);
    for (let i = 0; i < from.length; i++) {
      if (!find(from[i], a) || !find(to[i], b) || crosses()) continue;
      camera.project(a[0], a[1], a[2]);
      const { x, y } = camera;
      camera.project(b[0], b[1], b[2]);
      pen.beginPath();
      traceLink(
        pen,
        [x, y],
        [camera.x, camera.y],
        directed && from.length <= ARROWS_UP_TO ? BARB : 0,
      );
      pen.stroke();
    }
  }
  pen.restore();
}

/** Adds a line to the path, with an arrowhead whose barbs are `barb` pixels long. */
export function traceLink(
  pen: CanvasRenderingContext2D,
  [x0, y0]: readonly number[],
  [x1, y1]: readonly number[],
  barb: number,
): void {
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
  if (barb === 0) return;
  const back = Math.atan2(y0 - y1, x0 - x1);
  const [x, y] = [x0 + 0.65 * (x1 - x0), y0 + 0.65 * (y1 - y0)];
  for (const angle of [back - 0.5, back + 0.5]) {
    pen.moveTo(x, y);
    pen.lineTo(x + barb * Math.cos(angle), y + barb * Math.sin(angle));
  }
}
