import { checkKeys, fail, show } from '../../../base/errors.js';
import { immutable } from '../../../base/plain.js';
import { Host } from '../host.js';
import type { Commands } from '../model.js';
import { checkpoint } from '../resume.js';
import { declaredIn, type Save } from './save.js';
import { signaturesOf } from './signatures.js';
import { toText } from './text.js';

/** The options of `saveGame`. */
export interface SaveGameOptions {
  /** Any plain data of the game's own, such as its bodies. It comes back as the loaded host's `game`. */
  game?: unknown;
  /** Whether to give the text as UTF-8. The default is false. */
  bytes?: boolean;
}

/**
 * A hosted game as text, from which `loadGame` goes on exactly as this one would.
 *
 * @example localStorage.setItem('save', saveGame(ai, { game: { score } }))
 */
export function saveGame<P, M extends string, C extends Commands>(
  hosted: Host<P, M, C>,
  options?: SaveGameOptions & { bytes?: false },
): string;
/** The same text in UTF-8. */
export function saveGame<P, M extends string, C extends Commands>(
  hosted: Host<P, M, C>,
  options: SaveGameOptions & { bytes: true },
): Uint8Array;
export function saveGame(hosted: Host, options: SaveGameOptions = {}): string | Uint8Array {
  if (!(hosted instanceof Host))
    fail(`saveGame() takes what host() returns, not ${show(hosted)}. For a run, use checkpoint().`);
  checkKeys(options, ['game', 'bytes'], 'saveGame()');
  const { pacer, definition, engine } = hosted.run;
  const { origin, size } = definition.space;
  const saved = checkpoint(hosted.run);
  const save: Save = {
    ...saved,
    origin: undefined,
    step: definition.step,
    fraction: pacer.fraction,
    game: immutable(options.game),
    events: hosted.events,
    space: { origin, size },
    ...declaredIn(saved.snapshot, engine.runtime.store, hosted),
    operators: signaturesOf(engine.slots.stateful),
  };
  return options.bytes ? new TextEncoder().encode(toText(save)) : toText(save);
}
