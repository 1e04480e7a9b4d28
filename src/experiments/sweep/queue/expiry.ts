/** Every key of a queue expires a week after its last use, so old versions leave nothing behind. */
import type { QueueBase } from 'bullmq';
import type { Redis } from 'ioredis';

export const KEEP_SECONDS = 7 * 24 * 3600;

/** BullMQ times its work by the expiry of these keys, so renewing one would stop that work. */
const TIMERS = ['stalled-check', 'limiter'];

/** Puts off the expiry of a key for a week. */
export const renew = (redis: Redis, key: string): Promise<unknown> =>
  redis.expire(key, KEEP_SECONDS);

/** Renews the keys that a queue has besides those of its jobs. */
export const renewQueue = (redis: Redis, queue: Pick<QueueBase, 'keys'>): Promise<unknown> =>
  Promise.all(
    Object.entries(queue.keys)
      .filter(([name]) => !TIMERS.includes(name))
      .map(([, key]) => renew(redis, key)),
  );

/** Gives a week to the keys that have no expiry: those of 0.1.0, and a killed process's newest. */
export async function expireAbandoned(redis: Redis): Promise<void> {
  const match = `bull:pincer-*-${'[0-9a-f]'.repeat(32)}:*`;
  for await (const keys of redis.scanStream({ match, count: 1000 }) as AsyncIterable<string[]>)
    await Promise.all(keys.map(async (key) => (await redis.ttl(key)) === -1 && renew(redis, key)));
}
