import type { Mark } from '../../view/marks.js';
import type { Vector } from '../../../base/vec.js';
import { paint } from '../theme.js';
import type { Camera } from './camera.js';

export const FONT = 'Inter, system-ui, sans-serif';

export function drawMarks(
  pen: CanvasRenderingContext2D,
  camera: Camera,
  marks: readonly Mark<Vector>[],
): void {
  pen.save();
  for (const mark of marks) {
    const { colour = 'ink', fill = 0, width = 1.5, dashed = false, opacity = 1 } = mark;
    pen.fillStyle = pen.strokeStyle = paint(colour);
    pen.globalAlpha = opacity;
    if ('text' in mark) {
      const [x, y] = areaOf(pen, camera, mark);
      pen.fillText(String(mark.text), x, y);
      continue;
    }
    pen.beginPath();
    if ('circle' in mark)
      pen.arc(...camera.at(mark.circle), Math.abs(mark.radius) * camera.unit, 0, 2 * Math.PI);
    else
      for (const point of 'line' in mark ? mark.line : mark.polygon)
        pen.lineTo(...camera.at(point));
    if (!('line' in mark)) pen.closePath();
    const holes = ('polygon' in mark && mark.holes) || [];
    for (const hole of holes) {
      hole.forEach((point, i) => pen[i ? 'lineTo' : 'moveTo'](...camera.at(point)));
      pen.closePath();
    }
    pen.setLineDash(dashed ? [4, 5] : []);
    pen.lineWidth = 'line' in mark ? Math.max(width, (mark.thickness ?? 0) * camera.unit) : width;
    if (width > 0) pen.stroke();
    pen.globalAlpha = fill * opacity;
    if (fill > 0 && !('line' in mark)) pen.fill(holes.length > 0 ? 'evenodd' : 'nonzero');
  }
  pen.restore();
}

/** A centre, and half the width and height. */
export type CentredBox = readonly [x: number, y: number, across: number, down: number];

/** Sets the pen's font for a text, and gives the room that it takes. */
export function areaOf(
  pen: CanvasRenderingContext2D,
  camera: Camera,
  { text, at, size }: Extract<Mark<Vector>, { text: string }>,
): CentredBox {
  const [x, y] = camera.at(at);
  const height = size ? size * camera.unit : 12;
  pen.font = `500 ${height}px ${FONT}`;
  return [x, y, pen.measureText(String(text)).width / 2, height / 2];
}

export const penOf = (canvas: HTMLCanvasElement): CanvasRenderingContext2D =>
  canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;

/** Sizes an opaque canvas to the camera, and gives its pen, which works in CSS pixels. */
export function freshPen(canvas: HTMLCanvasElement, camera: Camera): CanvasRenderingContext2D {
  const [width, height] = [camera.width, camera.height].map((n) =>
    Math.round(n * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = penOf(canvas);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  const style = {
    lineCap: 'round',
    lineJoin: 'round',
    textAlign: 'center',
    textBaseline: 'middle',
  };
  return Object.assign(pen, style);
}
