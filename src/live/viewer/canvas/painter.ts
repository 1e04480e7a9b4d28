import type { FrameKind, LiveFrame } from '../../protocol/frames.js';
import type { Vector } from '../../../base/vec.js';
import { mapSpots, type Mark } from '../../view/marks.js';
import type { Styling, Inspection, KindStyle, Scene, Update } from '../../protocol/protocol.js';

import { paint } from '../theme.js';
import { Camera } from './camera.js';
import { drawGlyphs, STRIDE, type Glyphs } from './glyphs.js';
import { Ground } from './ground.js';
import { drawLabels, type Label } from './labels.js';
import { AgentLayout } from './layout.js';
import { drawLinks, drawnLinksOf, type DrawnLinks } from './links.js';
import { inspectionMarks } from './inspection-marks.js';
import { areaOf, drawMarks, freshPen, penOf } from './marks.js';
import { MotionHistory, pointOf, type FramePositions } from './motion.js';
import { drawTrails, FEW_AGENTS, trailOf } from './trails.js';

const LEAST_RADIUS = 1.1;
/** In pixels: an agent's label stands outside a circle round it that is no larger than this. */
const MAX_HALO = 40;

/** All that it takes to draw the latest frame again. */
interface Picture {
  scene: Scene;
  layout: AgentLayout;
  ground: Ground;
  motion: MotionHistory;
  frame: LiveFrame;
  dress: Styling;
  links: DrawnLinks[];
  obstacles: Scene['obstacles'];
}

/** Draws updates on a canvas. */
export class Painter {
  readonly camera: Camera;
  trails = true;
  /** The agents as they were last drawn, the lowest kind first. */
  glyphs: Glyphs[] = [];
  readonly #pen: CanvasRenderingContext2D;
  #scene: Scene | undefined;
  #picture: Picture | undefined;
  #inspection: Inspection | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    margin: number,
  ) {
    this.#pen = penOf(canvas);
    this.camera = new Camera(margin);
  }

  get interpolating(): boolean {
    return this.#picture?.motion.interpolating ?? false;
  }

  take({ scene, frame, dress, inspection, status }: Update): void {
    if (scene) [this.#scene, this.#picture] = [scene, undefined];
    if (!frame || !dress || !this.#scene) return;
    const layout = this.#picture?.layout ?? new AgentLayout(this.#scene, frame.space);
    const ground = this.#picture?.ground ?? new Ground(this.#pen, this.camera, this.#scene, layout);
    const motion = this.#picture?.motion ?? new MotionHistory();
    const links = drawnLinksOf(frame, this.#scene);
    motion.add(frame, layout.place(frame, dress, links), layout.box, status.playing);
    const drawn =
      dress.obstacles || this.#picture?.dress.obstacles ? undefined : this.#picture?.obstacles;
    const obstacles =
      drawn ??
      (dress.obstacles ?? this.#scene.obstacles).map((mark) =>
        mapSpots(mark, (spot) => layout.drawnAt(spot as Vector)),
      );
    this.#picture = { scene: this.#scene, layout, ground, motion, frame, dress, links, obstacles };
    this.#inspection = inspection ?? undefined;
  }

  draw(width: number, height: number): void {
    if (!this.#picture || width * height === 0) return;
    const { scene, layout, ground, motion, frame, dress, links, obstacles } = this.#picture;
    const { camera } = this;

    Object.assign(camera, { width, height, box: layout.box, is3d: layout.is3d }).settle();
    const pen = freshPen(this.canvas, camera);
    ground.draw(frame);
    pen.save();
    if (layout.bounded && !layout.is3d && !scene.bounds) this.#clipToWorld();
    const positions = motion.positions();
    const { under, over, labels } = inspectionMarks(this.#inspection, positions, camera);
    const marks = dress.marks.map((mark) =>
      mapSpots(mark, (spot) => pointOf(spot, positions, layout.drawnAt)),
    );
    drawMarks(pen, camera, [...marks.filter((mark) => !('text' in mark)), ...under]);
    drawMarks(pen, camera, obstacles);
    drawLinks(pen, camera, links, positions, frame.space);
    pen.restore();
    const shown = Object.entries(dress.kinds).flatMap(([kind, style]) => {
      const now = positions.get(kind);
      return now ? [{ kind, style, now }] : [];
    });
    const usual = usualRadius(this.#picture);
    this.glyphs = shown.map(({ kind, style, now }) => {
      const seconds = this.trails ? trailOf(scene, frame, kind, style) : 0;
      if (seconds > 0) drawTrails(pen, camera, motion, { kind, now, style, seconds });
      return project(camera, frame.kinds[kind], now, style, usual);
    });
    for (const glyphs of this.glyphs) drawGlyphs(pen, glyphs, devicePixelRatio);
    const texts = marks.filter((mark) => 'text' in mark);
    drawMarks(pen, camera, [...texts, ...over]);
    this.#annotate(marks, labels);
  }

  #clipToWorld(): void {
    const { min, max } = this.camera.box;
    const [[left, top], [right, bottom]] = [min, max].map(([x, y]) => this.camera.at({ x, y }));
    this.#pen.beginPath();
    this.#pen.rect(left, top, right - left, bottom - top);
    this.#pen.clip();
  }

  /** Rings the chosen agent, and writes the labels clear of one another and of the `marks`. */
  #annotate(marks: readonly Mark<Vector>[], forces: readonly Label[]): void {
    const [pen, { camera }] = [this.#pen, this];
    const labels: Label[] = [];
    const taken = marks.flatMap((mark) => ('text' in mark ? [areaOf(pen, camera, mark)] : []));
    const halos = new Map<string, number>();
    for (const mark of marks) {
      if (!('circle' in mark)) continue;
      const [key, radius] = [pixelKey(...camera.at(mark.circle)), mark.radius * camera.unit];
      if (radius <= MAX_HALO) halos.set(key, Math.max(radius, halos.get(key) ?? 0));
    }
    for (const { ids, cells, style } of this.glyphs) {
      const chosen = this.#inspection ? ids.indexOf(this.#inspection.id) : -1;
      const at = (row: number): Float32Array => cells.subarray(row * STRIDE, (row + 1) * STRIDE);
      style.labels?.forEach((text, row) => {
        const [x, y, radius] = at(row);
        const own = row === chosen ? ringOf(radius) : 1.2 * radius;
        labels.push({ text, x, y, radius: Math.max(own, halos.get(pixelKey(x, y)) ?? 0) });
        if (ids.length <= FEW_AGENTS) taken.push([x, y, radius, radius]);
      });
      if (chosen < 0) continue;
      const [x, y, radius] = at(chosen);
      Object.assign(pen, { strokeStyle: paint('ink'), lineWidth: 1.5 }).beginPath();
      pen.arc(x, y, ringOf(radius), 0, 2 * Math.PI);
      pen.stroke();
    }
    drawLabels(pen, [...forces, ...labels], taken, camera);
  }
}

const pixelKey = (x: number, y: number): string => `${Math.round(x)} ${Math.round(y)}`;
const ringOf = (radius: number): number => 1.4 * radius + 4;

/** A radius that leaves room between the agents. */
function usualRadius({ frame, layout }: Picture): number {
  if (frame.space.type === 'grid') return 0.42;
  if (layout.nodes) return 0.14 * layout.spacing;
  const count = Object.values(frame.kinds).reduce((sum, { ids }) => sum + ids.length, 0);
  const { min, max } = layout.box;
  const side = Math.sqrt((max[0] - min[0]) * (max[1] - min[1]));
  return side * Math.min(1 / 65, 0.2 / Math.sqrt(count));
}

function project(
  camera: Camera,
  agents: FrameKind,
  now: FramePositions,
  style: KindStyle,
  usual: number,
): Glyphs {
  const { ids, points } = now;
  const { size = usual, shape } = style;
  const numbers = (name: string): Float64Array | undefined =>
    agents.columns[name] instanceof Float64Array ? agents.columns[name] : undefined;
  const way = shape === 'arrow' ? (numbers('heading') ?? numbers('velocity')) : undefined;
  const width = way ? way.length / ids.length : 0;
  const cells = new Float32Array(ids.length * STRIDE);
  for (let i = 0, at = 0; i < ids.length; i++, at += STRIDE) {
    const x = points[3 * i];
    const y = points[3 * i + 1];
    const z = points[3 * i + 2];
    camera.project(x, y, z);
    const { x: left, y: top, unit } = camera;
    let across = way ? (width === 1 ? Math.cos(way[i]) : way[width * i]) : 1;
    let down = way ? -(width === 1 ? Math.sin(way[i]) : way[width * i + 1]) : 0;
    if (way && camera.is3d) {
      const up = width === 3 ? way[3 * i + 2] : 0;
      camera.project(x + across / 1000, y - down / 1000, z + up / 1000);
      across = camera.x - left;
      down = camera.y - top;
    }
    const length = Math.sqrt(across * across + down * down);
    cells[at] = left;
    cells[at + 1] = top;
    const radius = unit * (typeof size === 'number' ? size : size[i]);
    cells[at + 2] = radius === 0 ? 0 : Math.max(LEAST_RADIUS, radius || 0);
    cells[at + 3] = length > 0 ? across / length : 1;
    cells[at + 4] = length > 0 ? down / length : 0;
  }
  return { ids, style, cells };
}
