/**
 * Decides whether a subscriber's timers follow simulated or real time. A subscriber belongs to the
 * agent's chain or the world in which it was subscribed, wherever its values come from. One that was
 * subscribed outside the run belongs to nobody, and keeps real time even while a callback feeds it.
 */
import { from, Observable, Subscriber, Subscription } from 'rxjs';
import { PincerError } from '../../base/errors.js';
import { context, inContext, type Driver, type ChainSubscription } from './context.js';

const OWNER = Symbol('owner');

type SubscriberOwner = ChainSubscription | Driver;
type Owned = Subscriber<unknown> & { [OWNER]?: SubscriberOwner };

/** Gives a subscriber an owner, unless it has one. */
export function own<S extends Subscriber<unknown>>(subscriber: S, owner: SubscriberOwner): S {
  (subscriber as Owned)[OWNER] ??= owner;
  return subscriber;
}

const presentOwner = (): SubscriberOwner | undefined =>
  context.subscription ?? (context.outside ? undefined : context.driver);

/** `notify`, run in the context of the subscriber's owner. */
const asOwner = (notify: (value?: unknown) => void) =>
  function (this: Owned, value?: unknown): void {
    if (this[OWNER] === presentOwner()) notify.call(this, value);
    else visit(this, notify, value);
  };

function visit(subscriber: Owned, notify: (value?: unknown) => void, value: unknown): void {
  const owner = subscriber[OWNER];
  const chain = owner && 'driver' in owner ? owner : undefined;
  const outside = (chain?.driver ?? owner) !== context.driver;
  const subscription = outside ? undefined : chain;
  inContext({ subscription, visiting: true, outside }, () => notify.call(subscriber, value));
}

const { subscribe } = Observable.prototype;
const { next, error, complete } = Subscriber.prototype;
const ORIGINAL = { subscribe, next, error, complete };

const OWNING: typeof ORIGINAL = {
  subscribe(this: Observable<unknown>, first?: unknown, onError?: never, onComplete?: never) {
    const owner = presentOwner();
    if (!owner) return subscribe.call(this, first as never, onError, onComplete);
    if (!(first instanceof Subscriber) && isSubscription(first)) refuse(SECOND_COPY);
    const subscriber =
      first instanceof Subscriber ? first : Subscriber.create(first as never, onError, onComplete);
    subscribe.call(this, own(subscriber, owner) as never);
    if (context.subscription && !subscriber.closed) checkSource(this, subscriber);
    return subscriber;
  },
  next: asOwner(next),
  error: asOwner(error),
  complete: asOwner(complete),
};

/** Makes RxJS's subscribers note and follow their owners, or gives them their own methods back. */
export function trackOwners(track: boolean): void {
  const { subscribe, next, error, complete } = track ? OWNING : ORIGINAL;
  Observable.prototype.subscribe = subscribe;
  Subscriber.prototype.next = next;
  Subscriber.prototype.error = error;
  Subscriber.prototype.complete = complete;
}

/** Whether `value` is a subscription of any copy of RxJS. */
const isSubscription = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && '_parentage' in value;

const codeOf = (source: Observable<unknown>): string => String(Reflect.get(source, '_subscribe'));

/**
 * The code of RxJS's sources of a promise and of an async iterable, which have no class or flag. The whole
 * text must match, since a minifier may inline it in another source, such as that of `defer`.
 */
let asynchronous: string[] | undefined;
const samples = (): never[] => [{ then: Boolean }, { [Symbol.asyncIterator]: Boolean }] as never;

/** Refuses a source that would answer in real time, when the run may long have ended. */
function checkSource(source: Observable<unknown>, subscriber: Subscriber<unknown>): void {
  if (!Object.hasOwn(source, '_subscribe')) return;
  asynchronous ??= samples().map((sample) => codeOf(from(sample)));
  if (asynchronous.includes(codeOf(source))) refuse(PROMISE);
  const teardowns = (subscriber['_finalizers'] ?? []) as unknown[];
  const last = teardowns.at(-1);
  if (!(last instanceof Subscription) && isSubscription(last)) refuse(SECOND_COPY);
}

/** Ends the run without throwing, since an operator down the chain could swallow a throw. */
const refuse = (message: string): void => context.driver?.report(new PincerError(message));

const PROMISE =
  'A chain cannot wait for a promise in an RxJS operator, as in mergeMap(async …), since the run ' +
  "would go on without it. Use the chain's own ask(async (self, input) => …).";

export const SECOND_COPY =
  'This chain uses another copy of RxJS than Pincer does, whose timers would never follow the run. ' +
  "Keep one copy: see npm ls rxjs, or have the bundler dedupe 'rxjs'.";
