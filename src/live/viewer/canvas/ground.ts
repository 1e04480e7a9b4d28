/** What lies under the agents: the space, its layers, and its graph or map. */
import { clamp } from '../../../base/math.js';
import type { LiveFrame, FrameLayer } from '../../protocol/frames.js';
import type { Mark } from '../../view/marks.js';
import type { Scene } from '../../protocol/protocol.js';
import type { LayerLook } from '../../view/view.js';
import { widened, type Colour, type ValueRange } from '../../view/colours.js';
import type { Vector } from '../../../base/vec.js';
import { paint, pixelOf } from '../theme.js';
import type { Camera } from './camera.js';
import { hexagonBox, hexagonsOf, cellRasterOf, type CellRaster } from './hexagons.js';
import type { AgentLayout } from './layout.js';
import { traceLink } from './links.js';
import { drawMarks, freshPen } from './marks.js';

const LAYER_COLOURS = ['green', 'purple', 'yellow', 'sky', 'red'];
const LAYER_OPACITY = 0.55;
const MAX_EDGES_DRAWN = 50_000;
const MAX_HEXAGONS_RULED = 10_000;

export const layerColour = ({ layers }: Scene, frame: LiveFrame, name: string): Colour =>
  layers[name]?.colour ??
  LAYER_COLOURS[Object.keys(frame.layers).indexOf(name) % LAYER_COLOURS.length];

/** Draws the floor and the layers of one run. */
export class Ground {
  readonly #ranges = new Map<string, ValueRange>();
  readonly #backdrop = document.createElement('canvas');
  #backdropKey = '';
  #hexagons: CellRaster | undefined;
  readonly #buffer = new OffscreenCanvas(1, 1).getContext(
    '2d',
  ) as OffscreenCanvasRenderingContext2D;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly camera: Camera,
    private readonly scene: Scene,
    private readonly layout: AgentLayout,
  ) {}

  draw(frame: LiveFrame): void {
    const { pen, camera, scene } = this;
    const key = [camera.key, devicePixelRatio, paint('page')].join();
    if (key !== this.#backdropKey) this.#drawBackdrop(frame);
    this.#backdropKey = key;
    pen.drawImage(
      this.#backdrop,
      0,
      0,
      pen.canvas.width / devicePixelRatio,
      pen.canvas.height / devicePixelRatio,
    );
    for (const [name, layer] of Object.entries(frame.layers)) {
      const look = (scene.layers[name] as LayerLook | undefined) ?? {};
      if (look.hidden) continue;
      const [clear, full] = look.range ?? this.#range(name, layer);
      const share = (value: number): number =>
        LAYER_OPACITY * clamp((value - clear) / (full - clear) || 0, 0, 1);
      this.#layer(layer, layerColour(scene, frame, name), share, frame.space);
    }
  }

  /** What changes only with the camera or the theme. */
  #drawBackdrop(frame: LiveFrame): void {
    const { camera, scene, layout } = this;
    const pen = freshPen(this.#backdrop, camera);
    pen.fillStyle = paint('page');
    pen.fillRect(0, 0, camera.width + 1, camera.height + 1);
    if (layout.bounded || layout.is3d) drawMarks(pen, camera, floorOf(camera, frame));
    if (scene.graph) this.#graph(pen, scene.graph);
    drawMarks(pen, camera, scene.basemap ?? []);
  }

  #range(name: string, { values }: FrameLayer): ValueRange {
    const range = widened(this.#ranges.get(name) ?? [0, -Infinity], values);
    this.#ranges.set(name, range);
    return range;
  }

  #layer(
    layer: FrameLayer,
    colour: Colour,
    share: (value: number) => number,
    space: LiveFrame['space'],
  ): void {
    const { pen, camera, layout } = this;
    const { columns, rows, cellSize, values } = layer;
    if (layout.nodes) {
      const radius = 0.45 * layout.spacing;
      const halos = layout.nodes.map((circle, i) => ({
        circle,
        radius,
        colour,
        width: 0,
        fill: share(values[i]),
      }));
      return drawMarks(pen, camera, halos);
    }
    const { origin, size } = space;
    const hexagons = space.hexagonal ? (this.#hexagons ??= cellRasterOf(origin, size)) : undefined;
    const image = new ImageData(hexagons?.width ?? columns, hexagons?.height ?? rows);
    const pixels = new Uint32Array(image.data.buffer);
    const pixel = pixelOf(colour) & 0xffffff;
    const flat = flattened(values, columns * rows);
    for (let i = 0; i < pixels.length; i++) {
      const cell = hexagons ? hexagons.cells[i] : i;
      if (cell >= 0) pixels[i] = pixel | ((255 * share(flat[cell])) << 24);
    }
    Object.assign(this.#buffer.canvas, { width: image.width, height: image.height });
    this.#buffer.putImageData(image, 0, 0);
    // The floor is cut into tiles, each near enough to a parallelogram even in perspective.
    const tiles = layout.is3d ? 8 : 1;
    const inset = space.type === 'grid' ? 0.5 : 0;
    const { min, max } = hexagons
      ? hexagonBox(origin, size)
      : {
          min: origin.map((low) => low - inset),
          max: origin.map((low, i) => low - inset + size[i]),
        };
    const [width, height] = [0, 1].map((axis) => (max[axis] - min[axis]) / tiles);
    const [across, up] = hexagons
      ? [image.width, image.height]
      : [width / cellSize, height / cellSize];
    for (let i = 0; i < tiles * tiles; i++) {
      const [column, row] = [i % tiles, Math.floor(i / tiles)];
      const [x, y] = [min[0] + column * width, min[1] + row * height];
      const [corner, right, below] = [
        [0, 0],
        [width, 0],
        [0, height],
      ].map(([dx, dy]) => camera.at({ x: x + dx, y: y + dy }));
      pen.save();
      pen.imageSmoothingEnabled = !inset;
      pen.transform(
        right[0] - corner[0],
        right[1] - corner[1],
        below[0] - corner[0],
        below[1] - corner[1],
        ...corner,
      );
      pen.drawImage(this.#buffer.canvas, column * across, row * up, across, up, 0, 0, 1, 1);
      pen.restore();
    }
  }

  #graph(pen: CanvasRenderingContext2D, { edges, directed }: NonNullable<Scene['graph']>): void {
    const { camera, layout } = this;
    const points = (layout.nodes ?? []).map((node) => camera.at(node));
    const radius = Math.max(1, 0.08 * layout.spacing * camera.scale);
    pen.strokeStyle = pen.fillStyle = paint('faint');
    pen.lineWidth = 1;
    pen.globalAlpha = 0.35;
    for (const [from, to] of edges.slice(0, MAX_EDGES_DRAWN)) {
      pen.beginPath();
      traceLink(pen, points[from], points[to], directed ? 2 * radius : 0);
      pen.stroke();
    }
    for (const [x, y] of points) {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
    pen.globalAlpha = 1;
  }
}

/** On a 3D grid, the greatest value above each cell of the floor. */
function flattened(values: Float64Array, cells: number): Float64Array {
  if (values.length === cells) return values;
  const flat = values.slice(0, cells);
  values.forEach((value, i) => (flat[i % cells] = Math.max(flat[i % cells], value)));
  return flat;
}

/** The floor with its ruling, and in 3D the edges of the box. */
function floorOf({ box: { min, max }, is3d, scale }: Camera, { space }: LiveFrame): Mark<Vector>[] {
  const ring = (z: number) =>
    [
      [min, min],
      [max, min],
      [max, max],
      [min, max],
    ].map(([[x], [, y]]) => ({ x, y, z }));
  const marks: Mark<Vector>[] = [{ polygon: ring(min[2]), colour: 'paper', fill: 1, width: 0 }];
  const rule = { colour: 'rule', width: 1 };
  const cells = space.type === 'grid';
  const pitch = cells ? 1 : 10 ** Math.ceil(Math.log10((is3d ? 20 : 28) / scale));
  const ruled = pitch * scale >= 12 && (max[0] - min[0] + max[1] - min[1]) / pitch < 1000;
  const first = (low: number): number => (cells ? low + 1 : (Math.floor(low / pitch) + 1) * pitch);
  if (ruled && space.hexagonal) {
    const few = space.size[0] * space.size[1] <= MAX_HEXAGONS_RULED;
    for (const polygon of few ? hexagonsOf(space.origin, space.size) : [])
      marks.push({ polygon, ...rule, opacity: 0.3 });
  } else if (ruled) {
    for (let x = first(min[0]); x < max[0]; x += pitch)
      marks.push({ line: [min, max].map(([, y]) => ({ x, y })), ...rule, opacity: 0.45 });
    for (let y = first(min[1]); y < max[1]; y += pitch)
      marks.push({ line: [min, max].map(([x]) => ({ x, y })), ...rule, opacity: 0.45 });
  }
  const edge = { colour: 'faint', width: 1, opacity: 0.45, dashed: space.wrap };
  marks.push({ polygon: ring(min[2]), ...edge });
  if (is3d)
    marks.push(
      { polygon: ring(max[2]), ...edge },
      ...ring(min[2]).map((foot) => ({ line: [foot, { ...foot, z: max[2] }], ...edge })),
    );
  return marks;
}
