/** The file of saved games. */
import * as z from 'zod/mini';
import { fail } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { jsonHeader, readVersionedJson, type JsonFormat } from '../../base/files/versions.js';
import type { Game, GamesFile } from './protocol.js';
import { GAME } from './requests.js';

const FORMAT: JsonFormat = {
  name: 'saved run',
  tag: 'pincer-games',
  version: 1,
  origin: 'A saved run comes from --checkpoint, or from the viewer\'s "Save replay".',
};
const GAMES = z.object({ model: z.string(), games: z.array(GAME).check(z.minLength(1)) });

/** What the viewer saves, as JSON. */
export const gamesFile = (model: string, games: readonly Game[]): GamesFile =>
  ({ ...jsonHeader(FORMAT), model, games }) as GamesFile;

/** The games in the text of such a file. */
export const readGames = (text: string, file: string): Pick<GamesFile, 'model' | 'games'> =>
  inFile(file, () => {
    const { data, error } = GAMES.safeParse(readVersionedJson(FORMAT, text));
    return (
      data ?? fail(`It has a wrong or missing ${error.issues[0].path.join('.')}. ${FORMAT.origin}`)
    );
  });
