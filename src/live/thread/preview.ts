import { LiveHub } from '../hub/live-hub.js';
import type { ModelWithView } from '../hub/options.js';
import { encode } from '../protocol/codec.js';
import { frameOf } from '../protocol/frames.js';
import type { Update } from '../protocol/protocol.js';

const CLIP_FRAMES = 40;
const CLIP_SECONDS = 3;
const CLIP_BUDGET_MS = 800;

/** The first few seconds of a run, encoded for its card in a gallery. */
export function previewOf({ model, view }: ModelWithView): Uint8Array<ArrayBuffer> {
  const hub = new LiveHub(model, { view, seed: 'preview' });
  const { current } = hub;
  const { run, scene } = current;
  const deadline = performance.now() + CLIP_BUDGET_MS;
  const clip: Update[] = [];
  while (run && !run.done && clip.length < CLIP_FRAMES && performance.now() < deadline) {
    const ticks = Math.ceil((CLIP_SECONDS * scene.speed) / run.definition.step / CLIP_FRAMES);
    const snapshot = run.step(ticks);
    const dress = current.styler.style(snapshot);
    clip.push({ status: current.status, frame: frameOf(snapshot), dress });
  }
  hub.close();
  return encode([{ scene, status: current.status }, ...clip], { rough: true });
}
