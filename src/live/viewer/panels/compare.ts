import { Subject } from 'rxjs';
import { mapValues } from '../../../base/map-values.js';
import { liveOver } from '../../client.js';
import type { Scene, Update } from '../../protocol/protocol.js';
import type { Connection } from '../connection.js';
import { button, fill, h, panel, say, words } from '../dom.js';
import { worldPane } from '../canvas/world-pane.js';
import { field, type ParamControl } from './fields.js';

/** A form that forks the run at the tick on show, with other parameters or another seed. */
export function compare(live: Connection): HTMLElement {
  let fields = new Map<string, ParamControl>();
  let scene: Scene;
  let forkScene: Scene | undefined;
  const seed = field('seed', { type: 'data', default: '' }, { id: 'fork-seed', set: () => {} });
  const [list, hint] = [h('div'), h('p.faint', { role: 'status' })];
  /** What each field showed for the run itself. */
  const unchanged = new Map<ParamControl, string>();

  const fork = (tick?: number): void => {
    const isChanged = (each: ParamControl): boolean => each.text !== unchanged.get(each);
    const changes = [...fields].filter(([, each]) => isChanged(each));
    const params = Object.fromEntries(changes.map(([name, { text }]) => [name, text]));
    const differs = changes.length > 0 || isChanged(seed);
    say(hint, differs ? '' : 'First change a parameter or the seed here.');
    if (differs)
      live.request({ type: 'fork', tick, params, seed: isChanged(seed) ? seed.text : undefined });
  };
  const here = h('button.primary', { type: 'button', onclick: () => fork() }, 'Fork here');
  const fromStart = button('Fork at the start', () => fork(0));
  const end = button('End the comparison', () => live.request({ type: 'unfork' }));
  const body = h('div', {}, list, seed.element, h('div.row', {}, here, fromStart), hint, end);
  // The form is built when it is first opened, so that a closed one has no twin of each parameter.
  const details = h(
    'details',
    { ontoggle: () => refresh() },
    h('summary', {}, h('h2', {}, 'Compare')),
  );
  const element = Object.assign(fill(panel('Compare'), details), { id: 'compare', hidden: true });

  let shown: Scene | undefined;
  const refresh = (): void => {
    if (!details.open || shown === scene) return;
    shown = scene;
    details.append(body);
    fields = new Map(
      Object.entries({ ...scene.specs, ...teamSpecs(scene) }).map(([name, spec]) => [
        name,
        field(name.replace(/^team\.(.*)/, '$1 team plays'), spec, {
          id: `fork-${name}-value`,
          set: () => {},
        }),
      ]),
    );
    unchanged.clear();
    const show = (each: ParamControl, own: unknown, forked: unknown): void => {
      each.show(own);
      unchanged.set(each, each.text);
      if (forked !== undefined) each.show(forked);
    };
    for (const [name, each] of fields) show(each, ownValue(scene, name), forkScene?.params[name]);
    show(seed, scene.seed, forkScene?.seed);
    fill(
      list,
      [...fields.values()].map((each) => each.element),
    );
  };
  live.update$.subscribe(({ scene: latest, fork: forked }) => {
    if (latest) [scene, forkScene, element.hidden] = [latest, undefined, !latest.can.restart];
    if (forked !== undefined) forkScene = forked ? (forked.scene ?? forkScene) : undefined;
    end.hidden = !forkScene;
    if (forked?.scene) details.open = true;
    refresh();
  });
  return element;
}

/** The run's world, and beside it that of its fork while there is one. */
export function sideBySide(live: Connection, original: HTMLElement): HTMLElement {
  const titles = [h('h2'), h('h2')];
  const element = h('div.panes', {}, h('div.side', {}, titles[0], original));
  const updates = new Subject<Update>();
  const forked = liveOver(() => ({ update$: updates, post: () => {} }));
  let second: HTMLElement | undefined;
  let scene: Scene;
  titles[0].hidden = true;
  live.update$.subscribe(({ scene: latest, fork }) => {
    scene = latest ?? scene;
    if (fork?.scene) {
      second ??= h('div.side.fork', {}, titles[1], worldPane(forked, {}));
      element.append(second);
      const [own, other] = differences(scene, fork.scene);
      say(titles[0], own);
      say(titles[1], `From tick ${live.bookmark?.fork?.tick}: ${other}`);
    } else if (fork === null || latest) second?.remove();
    titles[0].hidden = !second?.isConnected;
    if (fork) updates.next(fork);
  });
  return element;
}

const AS_IT_DOES = 'as it does';

const ownValue = ({ specs, params }: Scene, name: string): unknown =>
  Object.hasOwn(specs, name) ? params[name] : AS_IT_DOES;

/** A fork can hold any team to one of its strategies, whether or not the model has a parameter for that. */
const teamSpecs = ({ strategies = {} }: Scene): Scene['specs'] =>
  mapValues(strategies, (names) => ({
    type: 'choice',
    default: AS_IT_DOES,
    choices: [AS_IT_DOES, ...names],
  }));

/** What each of two runs has that the other has not, in words. */
function differences(one: Scene, other: Scene): string[] {
  const phrasesOf = ({ params, seed }: Scene): string[] =>
    [...Object.entries(params), ['seed', seed] as const].map(
      ([name, value]) =>
        `${words(name).replace('.', ' ')} ${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
  const [first, second] = [phrasesOf(one), phrasesOf(other)];
  return [first, second].map(
    (own) =>
      own.filter((phrase) => !(first.includes(phrase) && second.includes(phrase))).join(', ') ||
      'as it is',
  );
}
