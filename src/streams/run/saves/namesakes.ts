/** Telling a model's own declarations from those of the same name that other models in the program have. */
import { fail, PincerError, show } from '../../../base/errors.js';
import { digest } from '../../../base/hash.js';
import { declarationsOf, titleOf, type Sort } from '../../../world/declarations.js';
import { Kind } from '../../../world/kind.js';
import type { Layer } from '../../../world/layer/layer.js';
import type { State } from '../../../world/state.js';
import { MIGRATE } from '../../../world/storage/recast.js';
import type { Save } from './save.js';

/** A declaration that a load can be told is the model's own. */
export type OwnDeclaration = Kind<unknown> | Layer | Pick<State<unknown>, 'name' | 'spec' | 'get'>;

/** Today's declarations for the parts of one save. */
export class Declarations {
  readonly #own = new Map<string, OwnDeclaration>();

  /** `own` are known to be the model's. Of two with one name, the first counts. */
  constructor(
    private readonly save: Save,
    own: readonly OwnDeclaration[],
  ) {
    for (const made of own.toReversed()) this.#own.set(titleOf(sortOf(made), made.name), made);
  }

  /** Throws if the game was saved with this declared, and it no longer is. */
  require(sort: Sort, name: string): void {
    const title = titleOf(sort, name);
    const what = sort === 'memory' ? `${title}, or a decider of that name` : title;
    if (this.#wasDeclared(title) && this.#candidates(title).length === 0)
      fail(`The program no longer declares the ${what}. ${MIGRATE}`);
  }

  /** Throws if `test` refuses every declaration that could be the model's. */
  checkAny<T>(sort: Sort, name: string, test: (declared: T) => unknown): void {
    const title = titleOf(sort, name);
    const candidates = this.#wasDeclared(title) ? (this.#candidates(title) as T[]) : [];
    const passes = (it: T): boolean => outcomeOf(() => void test(it)) !== undefined;
    if (candidates.length > 0 && !candidates.some(passes)) test(candidates[candidates.length - 1]);
  }

  /**
   * What `fit` gives under the model's declaration of this name, or nothing if there is none.
   * If several could be the model's, they must all give the same.
   */
  fitted<T, Result>(sort: Sort, name: string, fit: (declared: T) => Result): Result | undefined {
    const title = titleOf(sort, name);
    if (!this.#own.has(title) && !this.#wasDeclared(title)) return undefined;
    const candidates = this.#candidates(title) as T[];
    if (candidates.length > 1 && new Set(candidates.map((it) => outcomeOf(() => fit(it)))).size > 1)
      fail(
        `The program declares the ${title} in several ways, and the save would load differently under each. ` +
          "List this model's own in the option declarations of loadGame(), or give the others another name.",
      );
    return candidates.length > 0 ? fit(candidates[0]) : undefined;
  }

  #wasDeclared(title: string): boolean {
    return Object.hasOwn(this.save.declared ?? {}, title);
  }

  /** Those that could be the model's. The save lists the forms that were other models' when it was made. */
  #candidates(title: string): unknown[] {
    const own = this.#own.get(title);
    const others = this.save.namesakes?.[title] ?? [];
    if (own) return [own];
    return declarationsOf(title).flatMap(({ made, form }) => (others.includes(form) ? [] : [made]));
  }
}

function sortOf(made: OwnDeclaration): Sort {
  if (made instanceof Kind) return 'kind';
  if ((made as Partial<Layer> | undefined)?.cellSize) return 'layer';
  if ((made as Partial<State<unknown>> | undefined)?.update) return 'state';
  return fail(`"declarations" of loadGame() lists kinds, states and layers, not ${show(made)}.`);
}

/** A digest of what `work` gives, or nothing if it refuses. */
function outcomeOf(work: () => unknown): string | undefined {
  try {
    return digest(work());
  } catch (error) {
    if (error instanceof PincerError) return undefined;
    throw error;
  }
}
