import { current, isDraft, type Objectish } from 'immer';
import { fail } from './errors.js';
import { immer, immutable, isObject, refusePromise } from './plain.js';

type DraftNode = Record<PropertyKey, unknown>;

/** In place of a value: that a container has none under a key. */
const ABSENT = Symbol('absent');
/** After this many objects are written in one recipe, copying the whole value is as cheap as copying each. */
const MAX_TRACED = 64;

/** One write to a container, with the value that it replaced, or once undone, the one that it wrote. */
interface DraftWrite {
  container: object;
  key: unknown;
  value: unknown;
}

/**
 * An immer draft that stays open for many recipes, so that a large value is copied once and not
 * for each of them.
 *
 * What a recipe puts into the draft must be copied when that recipe ends, and what a recipe that
 * throws has written must be undone. immer has no hook for either, so a recipe sees the draft through
 * a proxy that logs its writes.
 */
export class LastingDraft {
  readonly draft: Objectish;
  /** Whether the draft may hold objects of the user's, and so must be closed before they can change. */
  untraced = false;
  /** The present recipe's proxy for each part of the draft. It is absent between recipes. */
  #proxies: Map<object, object> | undefined;
  #writes: DraftWrite[] = [];

  constructor(base: Objectish) {
    this.draft = immer().createDraft(base);
  }

  /**
   * Runs a recipe, and returns a frozen copy of the new value if the recipe gives one. A number or
   * the like is no new value, but what is left of an expression such as `draft.push(item)`.
   */
  revise(recipe: (draft: never) => unknown, what: string): unknown {
    this.#proxies = new Map();
    try {
      const proxy = this.#watched(this.draft);
      const result = recipe(proxy as never);
      const wrote = this.#writes.length > 0;
      const leftOver = typeof result !== 'object' && (wrote || !result);
      if (result === proxy || leftOver) return this.#copyWritten();
      refusePromise(result);
      if (wrote || isDraft(result) || typeof result !== 'object')
        fail(
          `The recipe for ${what} ends in something that is neither its draft nor a whole new value. ` +
            'To change the draft, put the body in braces. To replace the value, use set().',
        );
      return immutable(result);
    } catch (error) {
      this.#writes.reverse().forEach(exchange);
      throw error;
    } finally {
      this.#proxies = undefined;
      this.#writes = [];
    }
  }

  /** Calls `read` with the value as the finished recipes have left it. The parts that changed are not yet frozen. */
  read<T>(read: (value: Objectish) => T): T {
    [...this.#writes].reverse().forEach(exchange);
    try {
      return read(current(this.draft));
    } finally {
      this.#writes.forEach(exchange);
    }
  }

  #copyWritten(): undefined {
    const writes = this.#writes;
    this.untraced ||= writes.length > MAX_TRACED;
    for (let i = 0; i < writes.length && !this.untraced; i++) {
      const { container, key } = writes[i];
      const kept = container instanceof Set ? undefined : immutable(valueIn(container, key));
      // A later recipe may change it, and immer drafts only what was in the base.
      if (isObject(kept)) putIn(container, key, immer().createDraft(kept as Objectish));
    }
  }

  #watched(part: unknown): unknown {
    const proxies =
      this.#proxies ?? fail('The draft of a state lasts only for its recipe. Call update again.');
    if (!isDraft(part)) return part;
    let proxy = proxies.get(part as object);
    if (!proxy) {
      proxy = new Proxy(part as DraftNode, this.#handler);
      proxies.set(part as object, proxy).set(proxy, proxy);
    }
    return proxy;
  }

  /** Writes, and says whether that changed anything. */
  #write(container: object, key: unknown, value: unknown): boolean {
    const before = valueIn(container, key);
    if (Object.is(this.#watched(before), value)) return false;
    this.untraced ||= isObject(key);
    if (Array.isArray(container)) this.#logLength(container, key, value);
    this.#writes.push({ container, key, value: before });
    putIn(container, key, value);
    return true;
  }

  /** An array's length follows a write past its end, and a shorter length drops items. */
  #logLength(list: unknown[], key: unknown, value: unknown): void {
    if (key === 'length')
      for (let i = list.length - 1; i >= (value as number); i--) this.#write(list, i, ABSENT);
    else if (Number(key) >= list.length)
      this.#writes.push({ container: list, key: 'length', value: list.length });
  }

  readonly #handler: ProxyHandler<DraftNode> = {
    get: (target, key) => {
      if (typeof key === 'symbol' && key !== Symbol.iterator) return target[key];
      const collects = target instanceof Map || target instanceof Set;
      return collects ? this.#memberOf(target, key) : this.#watched(target[key]);
    },
    set: (target, key, value) => (this.#write(target, key, value), true),
    deleteProperty: (target, key) => (this.#write(target, key, ABSENT), true),
  };

  /** immer's Map iterates by calling its own `get`, so that covers every way to reach its values. */
  #memberOf(collection: Map<unknown, unknown> | Set<unknown>, member: PropertyKey): unknown {
    const isMap = collection instanceof Map;
    if (member === 'get' && isMap) return (key: unknown) => this.#watched(collection.get(key));
    if (member === (isMap ? 'set' : 'add'))
      return (key: unknown, value: unknown) => {
        this.#write(collection, key, isMap ? value : true);
        return this.#watched(collection);
      };
    if (member === 'delete') return (key: unknown) => this.#write(collection, key, ABSENT);
    if (member === 'clear')
      return () =>
        [...collection.keys()].reverse().forEach((key) => this.#write(collection, key, ABSENT));
    // Iterating over a Set hands out drafts of its members, which nothing watches.
    if (!isMap && member !== 'has' && member !== 'size') this.untraced = true;
    return Reflect.get(collection, member);
  }
}

/** Undoes a write, or does it again. */
function exchange(write: DraftWrite): void {
  const { container, key, value } = write;
  write.value = valueIn(container, key);
  putIn(container, key, value);
}

function valueIn(container: object, key: unknown): unknown {
  if (container instanceof Set) return container.has(key) || ABSENT;
  if (container instanceof Map) return container.has(key) ? container.get(key) : ABSENT;
  return Object.hasOwn(container, key as string) ? (container as DraftNode)[key as string] : ABSENT;
}

function putIn(container: object, key: unknown, value: unknown): void {
  if (container instanceof Map || container instanceof Set) {
    if (value === ABSENT) container.delete(key);
    else if (container instanceof Map) container.set(key, value);
    else container.add(key);
  } else if (value === ABSENT) delete (container as DraftNode)[key as string];
  else (container as DraftNode)[key as string] = value;
}
