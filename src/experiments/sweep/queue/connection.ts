import { isIP } from 'node:net';
import type * as BullMQ from 'bullmq';
import type * as IORedis from 'ioredis';
import { fail, messageOf, PincerError } from '../../../base/errors.js';
import { optional } from '../../../node/packages.js';
import { expireAbandoned } from './expiry.js';

/** An open connection to Redis, with the library that runs a queue on it. */
export interface RedisConnection {
  readonly bullmq: typeof BullMQ;
  readonly redis: IORedis.Redis;
  readonly database: number;
  /** The error to stop with, if Redis refused a command and would do so again. */
  readonly refusal: (error: unknown) => Error | undefined;
}

const CONNECT_MS = 5000;
/** The replies of a server that is starting, or that is busy for the moment. */
const TRANSIENT = /^(LOADING|BUSY|TRYAGAIN|MASTERDOWN|UNBLOCKED|NOSCRIPT)\b/;
const NEEDS =
  'A queue needs a Redis that is no cluster or replica and has memory to spare, and a user who ' +
  'may run scripts, write the keys bull:pincer-* and use the channels pincer-*.';

/** Connects, or fails at once. After that it reconnects for as long as it takes. */
export async function connect(
  url: string,
  onNotice: (message: string) => void,
): Promise<RedisConnection> {
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url))
    fail('The address of Redis must be a URL, such as redis://localhost:6379.');
  const [bullmq, { Redis }] = optional<[typeof BullMQ, typeof IORedis]>(
    'A queue',
    'bullmq',
    'ioredis',
  );
  // The URL may hold a password, so messages give only the host.
  const { host, hostname, pathname, protocol } = new URL(url);
  if (!/^(\/\d*)?$/.test(pathname))
    fail(`Only the number of a database may follow the host of Redis, as in redis://${host}/2.`);
  const named = protocol === 'rediss:' && !isIP(hostname.replace(/^\[|\]$/g, ''));
  const redis = new Redis(url, {
    // A host that serves many databases picks the certificate by this name, which Node leaves out.
    ...(named && { tls: { servername: hostname } }),
    maxRetriesPerRequest: null,
    disconnectTimeout: 100,
    retryStrategy: (attempt) => Math.min(100 * attempt, 1000),
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((ready, broken) => {
      timer = setTimeout(broken, CONNECT_MS, 'no answer');
      redis.on('error', broken).once('ready', ready);
    });
  } catch (error) {
    redis.disconnect();
    const reason = messageOf(error) || (error as NodeJS.ErrnoException).code;
    fail(`Cannot use Redis at ${host} (${reason}). Check that it is running, and the URL.`);
  } finally {
    clearTimeout(timer);
  }
  const cannot = (reason: string): Error =>
    new PincerError(`Cannot use Redis at ${host} (${reason}). ${NEEDS}`);
  const refusal = (error: unknown): Error | undefined =>
    (error as Error | undefined)?.name === 'ReplyError' && !TRANSIENT.test(messageOf(error))
      ? cannot(messageOf(error))
      : undefined;
  try {
    if (/^cluster_enabled:1/m.test(await redis.info())) throw cannot('it is a cluster');
    await checkPermissions(redis);
  } catch (error) {
    redis.disconnect();
    throw refusal(error) ?? error;
  }
  let lost = false;
  redis.on('reconnecting', () => {
    if (!lost) onNotice(`Lost Redis at ${host}. Waiting for it to come back.`);
    lost = true;
  });
  redis.on('ready', () => {
    onNotice(`Redis at ${host} is back.`);
    lost = false;
  });
  expireAbandoned(redis).catch(ignore);
  return { bullmq, redis, database: redis.options.db ?? 0, refusal };
}

/** Uses once each right that either end needs, so that both refuse a server that suits only one. */
async function checkPermissions(redis: IORedis.Redis): Promise<void> {
  await redis.eval("return redis.call('del', KEYS[1])", 1, 'bull:pincer-rehearsal');
  await redis.publish('pincer-rehearsal', '');
  await redis.pubsub('NUMSUB', 'pincer-rehearsal');
  await redis.subscribe('pincer-rehearsal');
  await redis.unsubscribe();
}

/** Waits for a last command before closing, but for at most 1.5 s, since Redis may be down. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work.catch(ignore), new Promise((late) => (timer = setTimeout(late, 1500)))]);
  clearTimeout(timer);
}

/** For errors of a connection, which `connect` reports once for all. */
export const ignore = (): void => undefined;
