import { clamp } from '../../../base/math.js';
import type { LiveFrame } from '../../protocol/frames.js';
import type { KindStyle, Scene } from '../../protocol/protocol.js';
import { paint } from '../theme.js';
import type { Camera } from './camera.js';
import type { MotionHistory, FramePositions } from './motion.js';

/** A kind with no more agents than this has trails unless its look says otherwise, and bolder ones. */
export const FEW_AGENTS = 40;
/** The most line segments in the trails of one kind. */
const MAX_SEGMENTS = 6000;

/** How many seconds of a kind's paths are drawn. */
export function trailOf(
  scene: Scene,
  frame: LiveFrame,
  kind: string,
  { trail }: KindStyle,
): number {
  const few = frame.kinds[kind].ids.length <= FEW_AGENTS;
  return trail ?? (few && frame.space.type === 'continuous' ? 1.5 * scene.speed : 0);
}

/** Draws the paths of one kind's agents. Each stretch is fainter and thinner than the one after it. */
export function drawTrails(
  pen: CanvasRenderingContext2D,
  camera: Camera,
  motion: MotionHistory,
  {
    kind,
    now,
    style,
    seconds,
  }: { kind: string; now: FramePositions; style: KindStyle; seconds: number },
): void {
  const { colours, groups } = style;
  const most = clamp(MAX_SEGMENTS / now.ids.length, 2, 90);
  const frames = motion.trail(kind, now, seconds, most);
  const few = now.ids.length <= FEW_AGENTS;
  const groupOf = new Map(groups && Array.from(now.ids, (id, i) => [id, groups[i]]));
  pen.save();
  pen.lineCap = 'butt';
  for (let age = frames.length - 1; age > 0; age--) {
    const [newer, older] = [frames[age - 1], frames[age]];
    const youth = 1 - (age - 1) / (frames.length - 1);
    pen.globalAlpha = (few ? 0.6 : 0.45) * youth;
    pen.lineWidth = few ? 1 + 2 * youth : 1.25;
    motion.pair(newer, older, (to, from) => {
      const group = groups ? groupOf.get(newer.ids[to / 3]) : 0;
      if (group === undefined) return;
      pen.strokeStyle = paint(colours[group]);
      pen.beginPath();
      camera.project(older.points[from], older.points[from + 1], older.points[from + 2]);
      pen.moveTo(camera.x, camera.y);
      camera.project(newer.points[to], newer.points[to + 1], newer.points[to + 2]);
      pen.lineTo(camera.x, camera.y);
      pen.stroke();
    });
  }
  pen.restore();
}
