import { BehaviorSubject, type Observable } from 'rxjs';
import { average } from '../../../base/lists.js';
import type { Live } from '../../client.js';
import { fixed } from '../../protocol/format.js';
import { gamesFile } from '../../protocol/games-file.js';
import type { Game, Scene } from '../../protocol/protocol.js';
import { button, fill, h, panel, words, type Child } from '../dom.js';
import { focusWorld } from '../keyboard.js';
import { isPlayed } from '../../protocol/human-player.js';
import { saveJson } from '../saving.js';
import { chartLook } from './metrics.js';
import { forget, keep, newAttempt, attemptsOf, type StudyAttempt } from './studies.js';

const BREAK_MS = 1200;
const WHEN = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** Playing with the arrow keys: one game, or a study of several. `progress$` names the game. */
export function play(live: Live): { element: HTMLElement; progress$: Observable<string> } {
  const body = h('div');
  const element = Object.assign(panel('Play', body), { id: 'play', hidden: true });
  const progress = new BehaviorSubject('');
  let scene: Scene;
  let last: Game | undefined;
  /** Set in the break between two games of a study. */
  let timer: number | undefined;

  const attempts = (): StudyAttempt[] => (scene.study ? attemptsOf(scene.model) : []);
  const current = (): StudyAttempt | undefined =>
    scene.can.restart ? attempts().find(({ plan }) => plan.length > 0) : undefined;
  const start = (params = {}, seed?: string): void => {
    const human = { ...scene.keys?.params, ...params };
    live.request({ type: 'restart', seed, params: human, paused: true });
    live.request({ type: 'speed', speed: scene.speed });
    focusWorld();
  };
  /** Goes on with the study, if there is one, unless its game is on already. */
  const resume = (): void => {
    clearTimeout(timer);
    timer = undefined;
    const { study, plan = [], games = [] } = current() ?? {};
    const [next] = plan;
    document.body.classList.toggle('blind', !!study);
    progress.next(study ? `Game ${games.length + 1} of ${games.length + plan.length}` : '');
    if (study && !(isPlayed(scene) && scene.seed === next.seed))
      start({ [study.vary]: next.value }, next.seed);
    render();
  };
  const store = (attempt: StudyAttempt): void => {
    if (attempt.plan.length + attempt.games.length > 0) keep(scene.model, attempt);
    else forget(scene.model, attempt);
  };
  const change = (attempt: StudyAttempt | undefined): void => {
    if (attempt) store(attempt);
    resume();
  };
  const stop = (): void => {
    const attempt = current();
    change(attempt && { ...attempt, plan: [] });
  };
  const count = (game: Game): void => {
    const attempt = current();
    if (attempt?.plan[0].seed !== game.seed) return;
    store({ ...attempt, plan: attempt.plan.slice(1), games: [...attempt.games, game] });
    timer = window.setTimeout(resume, BREAK_MS);
  };
  const replay = (game: Game): void => live.request({ type: 'replay', game });
  const discard = (attempt: StudyAttempt): void => {
    if (confirm(`Delete the ${attempt.games.length} games of this study?`))
      change({ ...attempt, games: [] });
  };

  const render = (): void => {
    const { study } = scene;
    element.hidden = !scene.keys || (!scene.can.restart && !isPlayed(scene));
    if (progress.value)
      return void fill(body, h('p', {}, progress.value), button('Stop the study', stop));
    const size = study && study.games * study.values.length;
    const invitation = isPlayed(scene) ? 'New game' : 'Play it yourself';
    fill(
      body,
      h('p.faint', {}, 'Steer with the arrow keys, or with the pad on a touch screen.'),
      scene.gently &&
        h('p.faint', {}, `To ${scene.gently}, hold Shift, or touch the pad near its middle.`),
      scene.can.restart && h('button.primary', { onclick: () => start() }, invitation),
      last && button('Replay my last game', replay.bind(null, last)),
      study &&
        scene.can.restart &&
        button(`Take the study: ${size} games`, () => change(newAttempt(study))),
      attempts()
        .toReversed()
        .map((attempt) => [
          results(scene, attempt, replay),
          h(
            'div.row',
            {},
            button('Export with the replays', () => save(scene, attempt.games)),
            button('Delete', () => discard(attempt)),
          ),
        ]),
    );
  };

  live.update$.subscribe(({ scene: latest, game, status }) => {
    if (latest) scene = latest;
    if (game?.saved) save(scene, [game]);
    else if (game && isPlayed(scene) && !status.error) count((last = contentOf(game)));
    if (latest && timer === undefined) resume();
    else if (latest ?? game) render();
  });
  return { element, progress$: progress };
}

function results(
  scene: Scene,
  { began, study, games }: StudyAttempt,
  replay: (game: Game) => void,
): Child {
  const { vary, metric } = study;
  const score = (game: Game): number => game.metrics?.[metric] ?? NaN;
  const rows = study.values.map((value) => {
    const own = games.filter(({ params }) => params[vary] === value);
    const mean = average(own.map(score));
    const times = own.map((game) =>
      h(
        'button.link',
        { title: 'Replay this game', onclick: () => replay(game) },
        fixed(score(game), 1),
      ),
    );
    return h(
      'tr',
      {},
      h('th', { scope: 'row' }, String(value)),
      h('td', {}, times),
      h('td', {}, own.length > 0 && fixed(mean, 1)),
    );
  });
  const head = h(
    'tr',
    {},
    [words(vary), 'games', 'mean'].map((name) => h('th', { scope: 'col' }, name)),
  );
  const { name, unit } = chartLook(scene, metric);
  const title = [name, unit && ` (${unit})`, h('div.faint', {}, WHEN.format(began))];
  return h('table', {}, h('caption', {}, title), h('thead', {}, head), h('tbody', {}, rows));
}

const contentOf = ({ seed, params, commands, ticks, hash, metrics }: Game): Game => ({
  seed,
  params,
  ticks,
  hash,
  metrics,
  commands,
});

function save({ model }: Scene, played: readonly Game[]): void {
  saveJson(`${model}-games`, gamesFile(model, played.map(contentOf)));
}
