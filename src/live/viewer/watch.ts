import type { Connection } from './connection.js';
import { h, say } from './dom.js';
import { header } from './header.js';
import { listenToKeys, type Shortcuts } from './keyboard.js';
import { about, keyHelp } from './panels/about.js';
import { compare, sideBySide } from './panels/compare.js';
import { data } from './panels/data.js';
import { events, switches } from './panels/events.js';
import { inspector } from './panels/inspector.js';
import { messages } from './panels/messages.js';
import { metrics } from './panels/metrics.js';
import { narration } from './panels/narration.js';
import { play } from './panels/play.js';
import { settings } from './panels/settings.js';
import { share } from './panels/share.js';
import { teams } from './panels/teams.js';
import { playback } from './panels/playback.js';
import { Player } from './player.js';
import { pad } from './canvas/pad.js';
import { worldPane } from './canvas/world-pane.js';

/** The page of one model. */
export function watchPage(live: Connection, inGallery: boolean): HTMLElement[] {
  const shortcuts: Shortcuts = {};
  const title = h('h1');
  live.scene$.subscribe((scene) => {
    document.title = `${scene.model} · Pincer`;
    say(title, scene.model);
  });
  const player = new Player(live);
  listenToKeys(player, shortcuts);
  const game = play(live);
  return [
    header(inGallery, title),
    h(
      'main.watch',
      {},
      sideBySide(live, worldPane(live, shortcuts, pad(live, player), messages(live))),
      narration(live, game.progress$),
      playback(live, shortcuts),
    ),
    h(
      'aside.left',
      { ariaLabel: 'Controls' },
      inspector(live, shortcuts),
      about(live),
      game.element,
      settings(live),
      compare(live),
      share(live),
      data(live),
      keyHelp(),
    ),
    h(
      'aside.right',
      { ariaLabel: 'Readings' },
      teams(live),
      switches(live),
      metrics(live),
      events(live),
    ),
  ];
}
