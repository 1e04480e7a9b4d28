import * as z from 'zod/mini';
import { readText } from '../../node/read-text.js';
import { headerOf, loadCheckpoint } from '../../experiments/checkpoint/file.js';
import { checkVersion } from '../../base/version.js';
import type { Checkpoint } from '../../streams/run/resume.js';
import { fail, messageOf } from '../../base/errors.js';
import type { Game, GamesFile } from '../protocol/protocol.js';

interface Saved {
  readonly model: string;
  readonly games: readonly (Game | Checkpoint)[];
}

const tick = z.int().check(z.nonnegative());
const GAMES = z.object({
  model: z.string(),
  games: z
    .array(
      z.object({
        seed: z.string(),
        params: z.record(z.string(), z.unknown()),
        commands: z.array(z.object({ tick, name: z.string(), payload: z.optional(z.unknown()) })),
        ticks: tick,
        hash: z.string(),
      }),
    )
    .check(z.minLength(1)),
});

/** Reads a checkpoint, or the games that the viewer exported. */
export function loadSaved(file: string): Saved {
  if (!headerOf(file)) return loadGames(file);
  const checkpoint = loadCheckpoint(file);
  return { model: checkpoint.model, games: [checkpoint] };
}

function loadGames(file: string): Saved {
  const refuse = (cause: string): never =>
    fail(
      `${file} ${cause}. A saved run comes from --checkpoint, or from the viewer's "Save replay".`,
    );
  const text = readText(file);
  if (!text.includes('"pincer-games"')) refuse('is not a saved run');
  let content: GamesFile;
  try {
    content = JSON.parse(text) as GamesFile;
  } catch (error) {
    return refuse(`is damaged (${messageOf(error)})`);
  }
  checkVersion(file, content.version, 1);
  const { data, error } = GAMES.safeParse(content);
  return data ?? refuse(`has a wrong or missing ${error.issues[0].path.join('.')}`);
}
