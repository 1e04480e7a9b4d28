import * as z from 'zod/mini';
import { fail, messageOf } from '../../base/errors.js';
import { checkVersion } from '../../base/version.js';
import type { GamesFile } from './protocol.js';
import { GAME } from './requests.js';

const GAMES = z.object({ model: z.string(), games: z.array(GAME).check(z.minLength(1)) });

/** The games in the text of a file that the viewer saved. */
export function readGames(text: string, file: string): Pick<GamesFile, 'model' | 'games'> {
  const refuse = (cause: string): never =>
    fail(
      `${file} ${cause}. A saved run comes from --checkpoint, or from the viewer's "Save replay".`,
    );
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
