import type { Scene } from './protocol.js';

const handsOver = ({ keys, params }: Scene, changes: Scene['params'] = {}): boolean =>
  Object.entries(keys?.params ?? {}).every(
    ([name, value]) => ({ ...params, ...changes })[name] === value,
  );

/** Whether a person can steer in this run. */
export const isPlayed = (scene: Scene): boolean =>
  !!scene.keys && !scene.replay && handsOver(scene);

/** Whether a parameter, after any `changes`, hands a player to a person. The run then waits for a key. */
export const waitsForPlayer = (scene: Scene, changes?: Scene['params']): boolean =>
  Object.keys(scene.keys?.params ?? {}).length > 0 && handsOver(scene, changes);
