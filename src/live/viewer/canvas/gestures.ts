import type { Camera } from './camera.js';

/** In pixels: a press that moves less is a click. A finger is less steady than a mouse. */
const CLICK_WITHIN = { mouse: 4, finger: 10 };

interface Gestures {
  /** The camera has moved. */
  moved(): void;
  tapped(x: number, y: number, byFinger: boolean): void;
}

/** One pointer drags the world or turns it, two pinch and drag it, and the wheel zooms. */
export function listenToGestures(canvas: HTMLElement, camera: Camera, on: Gestures): void {
  const pointers = new Map<number, { x: number; y: number }>();
  let travelled = 0;
  const grip = (): { x: number; y: number; span: number } => {
    const [a, b = a] = pointers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
  };
  canvas.onpointerdown = ({ pointerId, offsetX: x, offsetY: y, button }) => {
    if (button !== 0) return;
    travelled = pointers.size === 0 ? 0 : Infinity;
    pointers.set(pointerId, { x, y });
    canvas.setPointerCapture(pointerId);
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y, shiftKey }) => {
    if (!pointers.has(pointerId)) return;
    const before = grip();
    pointers.set(pointerId, { x, y });
    const after = grip();
    const [across, down] = [after.x - before.x, after.y - before.y];
    travelled += Math.hypot(across, down);
    if (camera.is3d && !shiftKey && pointers.size === 1) camera.orbitBy(across, down);
    else camera.panBy(across, down);
    if (before.span > 0) camera.zoomBy(after.span / before.span, after.x, after.y);
    on.moved();
  };
  canvas.onpointerup = ({ pointerId, pointerType, offsetX, offsetY }) => {
    const byFinger = pointerType === 'touch';
    if (pointers.delete(pointerId) && travelled <= CLICK_WITHIN[byFinger ? 'finger' : 'mouse'])
      on.tapped(offsetX, offsetY, byFinger);
  };
  canvas.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoomBy(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
    on.moved();
  };
}
