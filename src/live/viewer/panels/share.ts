import { fail, messageOf } from '../../../base/errors.js';
import { decodeText } from '../../../base/text.js';
import { readGames } from '../../protocol/games-file.js';
import type { Game, Scene } from '../../protocol/protocol.js';
import { MAX_GAME_BYTES } from '../../protocol/requests.js';
import { needsCommands } from '../address.js';
import type { Connection } from '../connection.js';
import { button, fill, h, panel, say } from '../dom.js';
import { focusWorld } from '../keyboard.js';

/** The link to the tick on show, the hash that proves it, and a way to open a saved game and play on. */
export function share(live: Connection): HTMLElement {
  let scene: Scene;
  const [hash, said, games] = [h('p.faint'), h('p', { role: 'status' }), h('div.games')];

  const copy = async (): Promise<void> => {
    const { link, bookmark } = live;
    const lacking = bookmark && needsCommands(bookmark) ? ` ${COMMANDS_LEFT_OUT}` : '';
    try {
      await navigator.clipboard.writeText(link);
      say(said, `Copied.${lacking}`);
    } catch {
      say(said, `Copy this: ${link}${lacking}`); // A page that came by plain HTTP has no clipboard.
    }
  };
  /** The game that was opened last. */
  let opened: Game | undefined;
  const replay = (game: Game): void => live.request({ type: 'replay', game: (opened = game) });
  const playOn = button('Play on from where it was saved', () => {
    if (!opened || !live.bookmark) return;
    const { commands, ticks: tick } = opened;
    const saved = { commands, tick, playing: false, replay: undefined, fork: undefined };
    live.request({ type: 'open', bookmark: { ...live.bookmark, ...saved } });
    focusWorld();
  });
  const open = async (file: File): Promise<void> => {
    try {
      const saved = await gamesIn(file, scene.model);
      const choice = (game: Game, i: number): HTMLElement =>
        h(
          'button.link',
          { onclick: () => replay(game), ariaLabel: `Replay game ${i + 1}` },
          `${i + 1}`,
        );
      fill(games, saved.length > 1 && ['Game', saved.map(choice)]);
      say(said, `Opened ${file.name}.`);
      replay(saved[0]);
    } catch (error) {
      say(said, messageOf(error));
    }
  };
  const chooser = h('input', { type: 'file', accept: '.json', hidden: true });
  chooser.onchange = () => {
    for (const file of chooser.files ?? []) void open(file);
    chooser.value = '';
  };
  const buttons = [
    button('Copy the link', () => void copy()),
    button('Open a game', () => chooser.click()),
  ];
  const element = panel('Share', h('div.row', {}, buttons), chooser, said, games, playOn, hash);

  let tick = 0;
  live.update$.subscribe((update) => {
    if (update.scene) [scene, element.hidden] = [update.scene, !update.scene.can.restart];
    playOn.hidden = !opened || live.bookmark?.replay?.hash !== opened.hash;
    tick = update.frame?.tick ?? tick;
    if (update.hash) fill(hash, `Hash at tick ${tick}: `, h('code', { id: 'hash' }, update.hash));
    else if (update.frame) say(hash, '');
  });
  return Object.assign(element, { id: 'share', hidden: true });
}

const COMMANDS_LEFT_OUT =
  'A link does not hold what was pressed, so this one leads to the start. To share the game, save its replay.';

async function gamesIn(file: File, model: string): Promise<readonly Game[]> {
  const { name, size } = file;
  if (size > MAX_GAME_BYTES || name.endsWith('.checkpoint'))
    fail(
      `The page opens saved games of up to ${MAX_GAME_BYTES / 2 ** 20} MB. ` +
        `For ${name}, use: pincer view MODEL --replay FILE`,
    );
  const saved = readGames(decodeText(new Uint8Array(await file.arrayBuffer()), name), name);
  if (saved.model !== model) fail(`${name} is a run of model "${saved.model}", not "${model}".`);
  return saved.games;
}
