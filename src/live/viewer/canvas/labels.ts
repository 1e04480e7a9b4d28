import type { Colour } from '../../view/colours.js';
import { paint } from '../theme.js';
import { FONT, type CentredBox } from './marks.js';

/** Words about something that is drawn at `x`, `y`, and reaches `radius` pixels from there. */
export interface Label {
  readonly text: string;
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  readonly colour?: Colour;
}

const HALF_HEIGHT = 7;
/** Where a label may stand, the best first: below, above, beside, and then a line further out. */
const SIDES = [
  [0, 1, 1],
  [0, -1, 1],
  [1, 0, 1],
  [-1, 0, 1],
  [0, 1, 3],
  [0, -1, 3],
];

const overlap = (a: CentredBox, b: CentredBox): boolean =>
  Math.abs(a[0] - b[0]) < a[2] + b[2] && Math.abs(a[1] - b[1]) < a[3] + b[3];

/** Puts each label where it covers no other, nor any of `taken`, and is whole. One with no such place is left out. */
function placeLabels(
  labels: readonly Label[],
  taken: readonly CentredBox[],
  { width, height }: { width: number; height: number },
  widthOf: (text: string) => number,
): (Label & { area: CentredBox })[] {
  const placed: (Label & { area: CentredBox })[] = [];
  for (const label of labels) {
    const { text, x, y, radius } = label;
    if (text === '' || x < 0 || y < 0 || x > width || y > height) continue;
    const half = widthOf(text) / 2 + 2;
    const areas = SIDES.map(([right, down, lines]): CentredBox => {
      const centre = x + right * (radius + half + 2);
      const within = right === 0 ? Math.max(half, Math.min(width - half, centre)) : centre;
      return [within, y + down * (radius + 2 + lines * HALF_HEIGHT), half, HALF_HEIGHT];
    }).filter(
      (area) =>
        Math.min(area[0], width - area[0]) >= half &&
        Math.min(area[1], height - area[1]) >= HALF_HEIGHT &&
        !placed.some((other) => overlap(area, other.area)),
    );
    const area = areas.find((each) => !taken.some((other) => overlap(each, other)));
    if (area) placed.push({ ...label, area });
  }
  return placed;
}

export function drawLabels(
  pen: CanvasRenderingContext2D,
  labels: readonly Label[],
  taken: readonly CentredBox[],
  size: { width: number; height: number },
): void {
  pen.font = `500 11px ${FONT}`;
  pen.strokeStyle = paint('paper');
  pen.lineWidth = 3;
  const widthOf = (text: string): number => pen.measureText(text).width;
  for (const { text, colour = 'ink', area } of placeLabels(labels, taken, size, widthOf)) {
    pen.fillStyle = paint(colour);
    pen.strokeText(text, area[0], area[1]);
    pen.fillText(text, area[0], area[1]);
  }
}
