import type { KindStyle } from '../../protocol/protocol.js';
import type { Shape } from '../../view/look.js';
import { paint, pixelOf } from '../theme.js';

/** One kind's agents on the screen. Each has `STRIDE` numbers: x, y, radius and the way it points. */
export interface Glyphs {
  readonly ids: Float64Array;
  readonly style: KindStyle;
  readonly cells: Float32Array;
}

export const STRIDE = 5;
/** From this many agents on, blitting sprites beats filling paths. */
const BLIT_FROM = 800;
const MAX_SPRITE_RADIUS = 12;
const OUTLINED_FROM = 4;
const DIRECTIONS = 32;

type Pen = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Corners, in radii, for a glyph that points along x. */
const CORNERS: Partial<Record<Shape, number[]>> = {
  arrow: [1.35, 0, -1, 0.9, -0.5, 0, -1, -0.9],
  square: [1, 1, -1, 1, -1, -1, 1, -1],
  diamond: [1.25, 0, 0, 1.25, -1.25, 0, 0, -1.25],
  flag: [-0.15, 0.3, -0.15, -2.2, 1.6, -1.5, 0.15, -0.85, 0.15, 0.3],
};

export function drawGlyphs(pen: CanvasRenderingContext2D, glyphs: Glyphs, ratio: number): void {
  const { ids, style, cells } = glyphs;
  if (ids.length >= BLIT_FROM && cells[2] <= MAX_SPRITE_RADIUS) return blitAll(pen, glyphs, ratio);
  const { shape, colours, groups } = style;
  const { width, height } = pen.canvas;
  let current = -1;
  pen.strokeStyle = paint('paper');
  pen.lineWidth = 2;
  for (let i = 0; i < ids.length; i++) {
    const [x, y, radius, dx, dy] = cells.subarray(i * STRIDE, (i + 1) * STRIDE);
    const reach = 3 * radius;
    if (x < -reach || y < -reach || x > width / ratio + reach || y > height / ratio + reach)
      continue;
    if (current !== (groups?.[i] ?? 0))
      pen.fillStyle = paint(colours[(current = groups?.[i] ?? 0)]);
    outline(pen, shape, x, y, radius, dx, dy);
    if (radius >= OUTLINED_FROM && ids.length < 300 && shape !== 'square') pen.stroke();
    pen.fill();
  }
}

export function outline(
  pen: Pen,
  shape: Shape,
  x: number,
  y: number,
  r: number,
  dx = 1,
  dy = 0,
): void {
  const corners = CORNERS[shape];
  pen.beginPath();
  if (corners) {
    for (let i = 0; i < corners.length; i += 2)
      pen.lineTo(
        x + r * (corners[i] * dx - corners[i + 1] * dy),
        y + r * (corners[i] * dy + corners[i + 1] * dx),
      );
    return pen.closePath();
  }
  pen.arc(x, y, r, 0, 2 * Math.PI);
  if (shape !== 'ring') return;
  pen.moveTo(x + 0.55 * r, y);
  pen.arc(x, y, 0.55 * r, 0, 2 * Math.PI, true);
}

const buffer = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
let image = new ImageData(1, 1);
/** By shape, then by radius in quarter pixels and direction: a pixel's x, y and opacity, for each. */
const sprites = new Map<Shape, Int16Array[]>();

/** Blits a sprite for every glyph into a buffer of pixels, and lays that over the picture. */
function blitAll(
  pen: CanvasRenderingContext2D,
  { ids, style, cells }: Glyphs,
  ratio: number,
): void {
  const { width, height } = pen.canvas;
  if (image.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(buffer.canvas, { width, height });
  }
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const { shape, groups } = style;
  const colours = Uint32Array.from(style.colours, pixelOf);
  const made = sprites.get(shape) ?? [];
  sprites.set(shape, made);
  for (let i = 0, at = 0; i < ids.length; i++, at += STRIDE) {
    const x = Math.floor(cells[at] * ratio);
    const y = Math.floor(cells[at + 1] * ratio);
    const quarters = Math.round(4 * ratio * Math.min(cells[at + 2], 2 * MAX_SPRITE_RADIUS));
    if (!(x >= -quarters && y >= -quarters && x <= width + quarters && y <= height + quarters))
      continue;
    const direction = shape === 'arrow' ? directionOf(cells[at + 3], cells[at + 4]) : 0;
    const sprite = (made[quarters * DIRECTIONS + direction] ??= rasterise(
      shape,
      quarters / 4,
      direction,
    ));
    blit(pixels, width, sprite, x | 0, y | 0, colours[groups ? groups[i] : 0] | 0);
  }
  buffer.putImageData(image, 0, 0);
  pen.drawImage(buffer.canvas, 0, 0, width / ratio, height / ratio);
}

function blit(
  pixels: Uint32Array,
  width: number,
  sprite: Int16Array,
  x: number,
  y: number,
  colour: number,
): void {
  const opacity = 1 + (colour >>> 24);
  for (let k = 0; k < sprite.length; k += 3) {
    const column = x + sprite[k];
    const pixel = (y + sprite[k + 1]) * width + column;
    if (column < 0 || column >= width || pixel < 0 || pixel >= pixels.length) continue;
    const alpha = (sprite[k + 2] * opacity) >> 8;
    if (alpha >= pixels[pixel] >>> 24) pixels[pixel] = (colour & 0xffffff) | (alpha << 24);
  }
}

/** The nearest of the directions to a vector of length 1, by a cubic approximation of the arc tangent. */
function directionOf(x: number, y: number): number {
  const slope = (Math.abs(y) - Math.abs(x)) / (Math.abs(y) + Math.abs(x));
  const quarter = 0.5 + slope * (0.625 - 0.125 * slope * slope);
  const half = x < 0 ? 2 - quarter : quarter;
  return Math.round(((y < 0 ? -half : half) * DIRECTIONS) / 4) & (DIRECTIONS - 1);
}

/** The sprite of a shape: the x, y and opacity of each pixel that it covers. */
function rasterise(shape: Shape, radius: number, direction: number): Int16Array {
  const half = Math.ceil(2.3 * radius);
  const side = 2 * half + 1;
  const pen = new OffscreenCanvas(side, side).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  const angle = (2 * Math.PI * direction) / DIRECTIONS;
  outline(pen, shape, half + 0.5, half + 0.5, radius, Math.cos(angle), Math.sin(angle));
  pen.fill();
  const { data } = pen.getImageData(0, 0, side, side);
  const sprite: number[] = [];
  for (let i = 0; i < side * side; i++)
    if (data[4 * i + 3] > 0)
      sprite.push((i % side) - half, Math.floor(i / side) - half, data[4 * i + 3]);
  return Int16Array.from(sprite);
}
