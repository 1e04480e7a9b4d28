import { fail, messageOf } from '../../base/errors.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { frameOf } from '../protocol/frames.js';
import type { Sample, Update } from '../protocol/protocol.js';
import { checkRequest, type Request } from '../protocol/requests.js';
import { Inspector } from './inspector.js';
import type { LiveRun } from './live-run.js';
import { logOf } from './narration.js';
import type { LiveHub } from './live-hub.js';

/** The way to one viewer. */
export interface Link {
  send(update: Update): void;
  /** Whether earlier updates still wait to be written. */
  busy?(): boolean;
  /** Whether it rounds the frames of a playing run, so that a paused one must be sent again. */
  rough?: boolean;
}

/** The most updates that can be on their way to a viewer. This is all that a stalled one costs. */
const WINDOW = 2;
const REQUESTS_A_SECOND = 200;
const MAX_NOTICES = 10;

/** What a viewer has been sent of one run. */
interface Sent {
  current: LiveRun;
  snapshot?: Snapshot;
  rough?: boolean;
  status?: string;
  samples?: readonly Sample[];
  sampleCount: number;
  eventTick: number;
}

/** One viewer's place: the moment and the agent that it looks at, and what it has yet to be told. */
export class ViewerSession {
  game: Update['game'];
  #sent: Sent | undefined;
  #unacknowledged = 0;
  /** The tick that it has scrubbed back to. */
  #past: number | undefined;
  /** When it last moved on, if it is playing from there. */
  #rewatchedAt: number | undefined;
  #inspector: Inspector | undefined;
  #notices: string[] = [];
  #allowance = REQUESTS_A_SECOND;
  #allowedAt = performance.now();

  constructor(
    private readonly hub: LiveHub,
    private readonly link: Link,
  ) {}

  /** Takes anything. What is not a valid request is refused with a notice. */
  receive(input: unknown): void {
    try {
      if ((input as Request | null)?.type === 'ack' && this.#unacknowledged > 0)
        return void this.#unacknowledged--;
      this.#spendAllowance();
      this.#carryOut(checkRequest(input));
    } catch (error) {
      this.notify(messageOf(error));
    }
  }

  notify(notice: string): void {
    if (this.#notices.length < MAX_NOTICES && !this.#notices.includes(notice))
      this.#notices.push(notice);
  }

  /** Sends what has changed, unless the viewer is behind. Then it will get only the latest. */
  update(): void {
    if (this.#unacknowledged >= WINDOW || this.link.busy?.()) return;
    try {
      const update = this.#changes();
      if (!update) return;
      this.link.send(update);
      this.#unacknowledged++;
    } catch (error) {
      // It must not reach the timer, where it would end the program that owns the run.
      this.notify(`This frame cannot be shown: ${messageOf(error)}`);
    }
  }

  close(): void {
    this.#inspector?.close();
    this.#inspector = undefined;
  }

  #changes(): Update | undefined {
    const { current, options } = this.hub;
    const { history } = current;
    if (!history.latest) return undefined;
    history.keepLatest();
    const sent = this.#sentOfCurrent();
    if (this.#rewatchedAt !== undefined) this.#rewatch(current, this.#rewatchedAt);
    if (current.run?.playing) this.#lookAt(Infinity);
    const status = { ...current.status, ...(this.#rewatchedAt && { playing: true }) };
    const update: Update = { status };
    if (sent.status === undefined) update.scene = current.scene;

    const snapshot = this.#past === undefined ? history.latest : history.at(this.#past);
    if (snapshot !== sent.snapshot || (sent.rough && !status.playing)) {
      sent.snapshot = snapshot;
      sent.rough = this.link.rough && status.playing;
      update.frame = frameOf(snapshot, options);
      update.dress = current.styler.dress(snapshot);
      update.reading = current.sample(snapshot);
      update.inspection = this.#inspector?.inspect(snapshot, !status.playing) ?? null;
      this.#addHistory(update, sent);
    }
    if (this.game) [update.game, this.game] = [this.game, undefined];
    if (this.#notices.length > 0) update.notices = this.#notices.splice(0);
    const text = JSON.stringify(status);
    if (text === sent.status && Object.keys(update).length === 1) return undefined;
    sent.status = text;
    return update;
  }

  /** Starts afresh if the run has been replaced. */
  #sentOfCurrent(): Sent {
    const { current } = this.hub;
    if (this.#sent?.current === current) return this.#sent;
    this.close();
    this.#lookAt(Infinity);
    return (this.#sent = { current, sampleCount: 0, eventTick: -1 });
  }

  #addHistory(update: Update, sent: Sent): void {
    const { history } = sent.current;
    const from = sent.samples === history.samples ? sent.sampleCount : 0;
    if (from < history.samples.length) update.samples = { from, more: history.samples.slice(from) };
    sent.samples = history.samples;
    sent.sampleCount = history.samples.length;
    const events = history.eventsAfter(sent.eventTick);
    if (events.length > 0)
      update.events = logOf(events, sent.current.view, sent.current.scene.params);
    sent.eventTick = history.latest?.tick ?? -1;
  }

  #carryOut(request: Request): void {
    const sent = this.#sentOfCurrent();
    const { run, history } = sent.current;
    const past = this.#past;
    if (request.type === 'inspect') {
      this.close();
      if (request.id !== null) this.#inspector = new Inspector(request.id, run, history);
      sent.snapshot = undefined;
    } else if (request.type === 'seek') {
      run?.pause();
      this.#lookAt(request.tick);
    } else if (request.type === 'step' && past !== undefined) {
      const goal = history.at(past).tick + (request.ticks ?? 1);
      this.#lookAt(history.snapshots.find(({ tick }) => tick >= goal)?.tick ?? Infinity);
    } else if (request.type === 'play' && past !== undefined) {
      this.#rewatchedAt = performance.now();
    } else if (request.type === 'pause' && past !== undefined) {
      this.#lookAt(past);
    } else if (request.type === 'save') {
      const game = this.hub.save() ?? fail('This run keeps no log, so it cannot be saved.');
      this.game = { ...game, saved: true };
    } else if (request.type !== 'ack') this.hub.control(request);
  }

  /** Plays the history forward, and then the run. */
  #rewatch({ run }: LiveRun, since: number): void {
    const now = performance.now();
    const rate = run ? run.speed / run.definition.step : Infinity;
    this.#lookAt((this.#past ?? 0) + ((now - since) / 1000) * rate);
    if (this.#past !== undefined) this.#rewatchedAt = now;
    else if (!run?.pacer.hosted) run?.play();
  }

  #lookAt(tick: number): void {
    this.#rewatchedAt = undefined;
    this.#past = tick < (this.hub.current.history.latest?.tick ?? 0) ? tick : undefined;
  }

  #spendAllowance(): void {
    const now = performance.now();
    const earned = ((now - this.#allowedAt) / 1000) * REQUESTS_A_SECOND;
    this.#allowance = Math.min(REQUESTS_A_SECOND, this.#allowance + earned);
    this.#allowedAt = now;
    if (this.#allowance < 1)
      fail(`A viewer can make ${REQUESTS_A_SECOND} requests a second. The rest were dropped.`);
    this.#allowance--;
  }
}
