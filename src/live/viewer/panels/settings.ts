import type { Live } from '../../client.js';
import type { Scene } from '../../protocol/protocol.js';
import { button, fill, h, panel } from '../dom.js';
import { focusWorld } from '../keyboard.js';
import { isPlayed, waitsForPlayer } from '../../protocol/human-player.js';
import { field, type ParamControl } from './fields.js';

/** How long a change waits for the answer to the one before it, in milliseconds. */
const ANSWER_WAIT_MS = 1000;

/**
 * A control for each of the model's parameters, and the seed. A change restarts the run. The controls
 * outlive the run, so that a restart never disturbs typing, and they show the run that is on.
 */
export function settings(live: Live): HTMLElement {
  const [body, list] = [h('fieldset'), h('div')];
  let scene: Scene;
  let fields = new Map<string, ParamControl>();
  /** What has been entered and not yet sent. One change is sent at a time, so a refusal undoes only that. */
  const queued = new Set<ParamControl>();
  let awaiting: number | undefined;

  const send = (): void => {
    const entries = [...fields].filter(([, each]) => queued.has(each));
    const params = Object.fromEntries(entries.map(([name, { text }]) => [name, text]));
    const typed = seed.edited && !queued.has(seed) ? scene.seed : seed.text.trim();
    const paused = waitsForPlayer(scene, params);
    if (paused && !isPlayed(scene)) focusWorld();
    queued.clear();
    live.request({ type: 'restart', seed: typed || undefined, params, paused });
    awaiting = window.setTimeout(release, ANSWER_WAIT_MS);
  };
  const release = (): void => {
    clearTimeout(awaiting);
    awaiting = undefined;
    if (queued.size > 0) send();
  };
  const enter = (...entered: ParamControl[]): void => {
    for (const each of entered) queued.add(each);
    if (awaiting === undefined) send();
  };
  const answered = (): void => {
    const values: [ParamControl, unknown][] = [...fields].map(([name, each]) => [
      each,
      scene.params[name],
    ]);
    for (const [each, value] of [...values, [seed, scene.seed] as const])
      if (!queued.has(each) && !each.edited) each.show(value);
    release();
  };
  const build = ({ specs, hints = {}, params }: Scene): void => {
    queued.clear();
    fields = new Map();
    for (const [name, spec] of Object.entries(specs)) {
      const hint = Object.hasOwn(hints, name) ? hints[name] : undefined;
      const made: ParamControl = field(name, spec, {
        id: `param-${name}`,
        hint,
        set: () => enter(made),
      });
      made.show(params[name]);
      fields.set(name, made);
    }
    fill(
      list,
      [...fields.values()].map(({ element }) => element),
    );
  };

  const seed: ParamControl = field(
    'seed',
    { type: 'data', default: '' },
    { id: 'seed', set: () => enter(seed) },
  );
  const rerun = (): void => {
    const edited = [...fields.values(), seed].filter((each) => each.edited);
    for (const each of edited) each.show(each.text);
    enter(seed, ...edited);
  };
  const save = (): void => live.request({ type: 'save' });
  const buttons = [
    Object.assign(button('Rerun', rerun), { id: 'rerun', title: 'Restart with this seed' }),
    Object.assign(button('Save replay', save), { id: 'save' }),
  ];
  fill(body, list, seed.element, h('div.row', {}, buttons));

  const formOf = (each: Scene | undefined): string => JSON.stringify([each?.specs, each?.hints]);
  live.update$.subscribe(({ scene: latest, notices }) => {
    if (latest && formOf(latest) !== formOf(scene)) build(latest);
    scene = latest ?? scene;
    if (latest) body.disabled = !latest.can.restart;
    if (scene && (latest ?? notices)) answered();
  });
  return Object.assign(panel('Parameters', body), { id: 'settings' });
}
