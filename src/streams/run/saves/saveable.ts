/** Says why a hosted run could not be saved. It keeps no log, so all its state must be in the snapshot. */
import { fail } from '../../../base/errors.js';
import type { Behaviour } from '../../kind.js';
import type { Engine } from '../engine.js';

/** RxJS's operators that `pincer/operators` has too. */
const REPLACED = (
  'throttleTime debounceTime auditTime delay bufferTime scan distinctUntilChanged pairwise skip ' +
  'take tap filter map'
).split(' ');
/** RxJS's functions that start inner streams, which a chain must do without. */
const NESTING = 'switchMap mergeMap concatMap exhaustMap concat merge timer interval'.split(' ');

export function checkSaveable(engine: Engine): void {
  const { unfused, timers, needsReplay, hiddenState } = engine;
  if (unfused.length > 0) fail(unfused.map(describe).join('\n'));
  if (timers.size > 0 || hiddenState)
    fail(
      'This game cannot be saved, since it has set an RxJS timer of its own, or two chains share on ' +
        'their channels in opposite orders. Keep such a time in a state(), and share in one order.',
    );
  if (needsReplay)
    fail('This game cannot be saved, since two memories of one kind have one name. Rename one.');
}

/** RxJS's operators do not tell their names, so these come from the text of the chain's function. */
function describe({ kind, source, steps }: Behaviour): string {
  const text = String(source);
  const calls = (pattern: string): number => text.match(new RegExp(pattern, 'g'))?.length ?? 0;
  // After a dot, `map` and `filter` are an array's, unless RxJS or a bundler's `(0, …)` comes with them.
  const callOf = (name: string): string =>
    /map|filter/.test(name)
      ? `([^.\\w]|\\brx(js)?\\.)${name}\\d*\\(|\\.${name}\\)\\(`
      : `\\b${name}\\d*\\)?\\(`;
  const foreign = (name: string): boolean =>
    calls(callOf(name)) > steps.filter(({ operator }) => operator === name).length;
  const [names, nesting] = [REPLACED, NESTING].map((all) => all.filter(foreign));
  const imports = `Import ${names.join(' and ')} from 'pincer/operators' in place of 'rxjs'.`;
  const rewrite = `Write ${nesting.join(' and ')} with sequence() or remember() from 'pincer/operators', or with the chain's mergeOn() or ask().`;
  const remedies = [
    ...(names.length > 0 ? [imports] : []),
    ...(nesting.length > 0 ? [rewrite] : []),
  ];
  return (
    `This game cannot be saved, since a chain of "${kind.name}" has operators of RxJS's own. ` +
    (remedies.join(' ') ||
      `Import them from 'pincer/operators' in place of 'rxjs'. It has ${REPLACED.join(', ')}, sequence and remember.`)
  );
}
