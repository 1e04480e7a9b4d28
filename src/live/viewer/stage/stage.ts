import type { Live } from '../../client.js';
import type { Frame } from '../../protocol/frames.js';
import type { Dress, Scene } from '../../protocol/protocol.js';
import { fill, h, iconButton, swatch, type Child } from '../dom.js';
import type { Shortcuts } from '../keyboard.js';
import { themeChange$ } from '../theme.js';
import { layerColour } from './ground.js';
import { strandColour, strandsOf } from './links.js';
import { Painter } from './painter.js';

const CLICK_WITHIN = 4;
const PAN_STEP = 40;

/** The world's canvas, with its legend, and with panning, zooming and picking. */
export function stage(live: Live, shortcuts: Shortcuts, ...overlays: Child[]): HTMLElement {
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
      if (painter.gliding) redraw();
      painter.draw(size.width, size.height);
      canvas.dataset.tick = String(tick);
    });
  };
  const change = (apply: () => unknown) => () => {
    apply();
    redraw();
  };

  const legend = h('div.legend');
  let [scene, legendKey] = [undefined as Scene | undefined, ''];
  live.update$.subscribe((update) => {
    painter.take(update);
    scene = update.scene ?? scene;
    const { frame, dress } = update;
    if (!frame || !dress || !scene) return;
    tick = frame.tick;
    const entries = legendOf(scene, frame, dress);
    if (legendKey !== (legendKey = JSON.stringify(entries)))
      fill(
        legend,
        entries.map(([name, colour]) => h('span', {}, swatch(colour), name)),
      );
    redraw();
  });
  themeChange$.subscribe(redraw);
  new ResizeObserver(([{ contentRect }]) => change(() => (size = contentRect))()).observe(canvas);

  let dragged = 0;
  canvas.onpointerdown = (event) => {
    dragged = 0;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = ({ pointerId, movementX, movementY, shiftKey }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    dragged += Math.hypot(movementX, movementY);
    if (camera.solid && !shiftKey) camera.orbitBy(movementX, movementY);
    else camera.panBy(movementX, movementY);
    redraw();
  };
  canvas.onclick = ({ offsetX, offsetY }) => {
    if (dragged <= CLICK_WITHIN)
      live.request({ type: 'inspect', id: painter.pick(offsetX, offsetY) ?? null });
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoomBy(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
    redraw();
  };

  const fit = change(() => camera.reset());
  const move = (x: number, y: number) =>
    change(() => (camera.solid ? camera.orbitBy(x, y) : camera.panBy(x, y)));
  Object.assign(shortcuts, {
    '0': fit,
    '+': change(() => camera.zoomBy(1.25)),
    '=': change(() => camera.zoomBy(1.25)),
    '-': change(() => camera.zoomBy(0.8)),
    t: change(() => (painter.trails = !painter.trails)),
    ArrowLeft: move(PAN_STEP, 0),
    ArrowRight: move(-PAN_STEP, 0),
    ArrowUp: move(0, PAN_STEP),
    ArrowDown: move(0, -PAN_STEP),
  });
  return h(
    'div.stage',
    {},
    h('div.stage-head', {}, legend, iconButton('fit', 'Fit the world', fit)),
    h('div.world', {}, canvas, overlays),
  );
}

function legendOf(scene: Scene, frame: Frame, { kinds }: Dress): [name: string, colour: string][] {
  const entries = new Map<string, string>();
  for (const [kind, { names, colours, shape }] of Object.entries(kinds)) {
    if (shape === 'none' || frame.kinds[kind].ids.length === 0) continue;
    if (names) names.forEach((name, i) => entries.set(name, colours[i]));
    else entries.set(kind, colours[colours.length >> 1]);
  }
  for (const name of Object.keys(frame.layers))
    if (!scene.layers[name]?.hidden)
      entries.set(scene.layers[name]?.name ?? name, layerColour(scene, frame, name));
  for (const set of strandsOf(frame, scene)) entries.set(set.name, strandColour(set));
  return [...entries];
}
