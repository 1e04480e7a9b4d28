import { headerOf, loadCheckpoint } from '../../experiments/checkpoint/file.js';
import { readText } from '../../node/read-text.js';
import type { Checkpoint } from '../../streams/run/checkpoint-format.js';
import { readGames } from '../protocol/games-file.js';
import type { Game } from '../protocol/protocol.js';

interface Saved {
  readonly model: string;
  readonly games: readonly (Game | Checkpoint)[];
}

/** Reads a checkpoint, or the games that the viewer exported. */
export function loadSaved(file: string): Saved {
  if (!headerOf(file)) return readGames(readText(file), file);
  const checkpoint = loadCheckpoint(file);
  return { model: checkpoint.model, games: [checkpoint] };
}
