import type { Live } from '../../client.js';
import type { Scene, Update } from '../../protocol/protocol.js';
import { h, iconButton, type Child } from '../dom.js';
import { isBlind, type Shortcuts } from '../keyboard.js';
import { saveImage } from '../saving.js';
import { themeChange$ } from '../theme.js';
import { listenToGestures } from './gestures.js';
import { CanvasLegend } from './legend.js';
import { Painter } from './painter.js';
import { agentsAt, REACH } from './picking.js';

const PAN_STEP = 40;

/** The world's canvas, with its legend, and with panning, zooming and picking. */
export function worldPane(live: Live, shortcuts: Shortcuts, ...overlays: Child[]): HTMLElement {
  const canvas = h('canvas', { tabIndex: 0, role: 'img', ariaLabel: 'The world' });
  const painter = new Painter(canvas, 22);
  const { camera } = painter;
  let size = { width: 0, height: 0 };
  let [pending, tick] = [false, 0];
  const redraw = (): void => {
    if (pending) return;
    pending = true;
    requestAnimationFrame(() => {
      pending = false;
      if (painter.interpolating) redraw();
      painter.draw(size.width, size.height);
      if (shown) canvas.dataset.tick = String(tick);
    });
  };
  const change = (apply: () => unknown) => () => {
    apply();
    redraw();
  };

  const legend = new CanvasLegend();
  let [scene, shown] = [undefined as Scene | undefined, undefined as Update | undefined];
  let chosen: number | undefined;
  live.update$.subscribe((update) => {
    painter.take(update);
    scene = update.scene ?? scene;
    const { frame, dress } = update;
    if (!frame || !dress || !scene) return;
    [shown, tick, chosen] = [update, frame.tick, update.inspection?.id];
    legend.take(scene, frame, dress);
    redraw();
  });
  themeChange$.subscribe(change(() => legend.draw()));
  new ResizeObserver(([{ contentRect }]) => change(() => (size = contentRect))()).observe(canvas);

  /** The topmost agent at a point, or if one there is chosen already, the one beneath it. */
  const pick = (x: number, y: number, byFinger = false): void => {
    if (isBlind()) return;
    const stack = agentsAt(painter.glyphs, x, y, byFinger ? REACH.finger : REACH.mouse);
    chosen = stack.at((stack.indexOf(chosen ?? NaN) + 1) % stack.length);
    live.request({ type: 'inspect', id: chosen ?? null });
  };
  listenToGestures(canvas, camera, { moved: redraw, tapped: pick });

  const fit = change(() => camera.reset());
  const [zoomIn, zoomOut] = [1.25, 0.8].map((factor) => change(() => camera.zoomBy(factor)));
  const move = (x: number, y: number) =>
    change(() => (camera.is3d ? camera.orbitBy(x, y) : camera.panBy(x, y)));
  const toggleTrails = change(
    () => (trails.ariaPressed = String((painter.trails = !painter.trails))),
  );
  const trails = Object.assign(
    iconButton('trail', 'Trails', () => toggleTrails()),
    { ariaPressed: 'true' },
  );
  const save = (): void => {
    const title = `${scene?.model}, seed ${scene?.seed}, tick ${tick}`;
    saveImage(`${scene?.model}-tick-${tick}`, canvas, {
      title: [title, shown?.dress?.caption].filter(Boolean).join(' · '),
      legend: legend.entries,
    });
  };
  Object.assign(shortcuts, {
    '0': fit,
    '+': zoomIn,
    '=': zoomIn,
    '-': zoomOut,
    t: toggleTrails,
    Enter: () => pick(size.width / 2, size.height / 2, true),
    ArrowLeft: move(PAN_STEP, 0),
    ArrowRight: move(-PAN_STEP, 0),
    ArrowUp: move(0, PAN_STEP),
    ArrowDown: move(0, -PAN_STEP),
  });
  const tools = h(
    'div.tools',
    {},
    iconButton('plus', 'Zoom in', zoomIn),
    iconButton('minus', 'Zoom out', zoomOut),
    iconButton('fit', 'Fit the world', fit),
    trails,
    iconButton('image', 'Save the world as an image', save),
  );
  return h(
    'div.pane',
    {},
    h('div.pane-head', {}, legend.element, tools),
    h('div.world', {}, canvas, overlays),
  );
}
