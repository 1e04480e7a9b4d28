/** The game's own bodies and physics. Its ground is three.js's xz plane, and Pincer's xy. */
import { host, type Vec2 } from 'pincer';
import { Vector2 } from 'three';
import tactics, { hunter, player, squad } from './tactics.js';

export const RADIUS = 20;
export const BODY = 0.7;
export const PILLARS = [0, 1, 2, 3, 4].map((i) => ({
  centre: new Vector2(8, 0).rotateAround(new Vector2(), (i * 2 * Math.PI) / 5),
  radius: 1.4,
}));
const [PLAYER_SPEED, HUNTER_SPEED, GRIP] = [10, 6.5, 6];
const POSTS = [-6, 0, 6].map((x) => new Vector2(x, -16));

export class Body {
  readonly position = new Vector2();
  readonly velocity = new Vector2();

  constructor(
    readonly id: number,
    readonly start: Vector2,
    private readonly speed: number,
  ) {
    this.position.copy(start);
  }

  /** Speeds up along `way`, and slides along whatever it meets. */
  push(way: Vec2, seconds: number): void {
    const { position, velocity } = this;
    const wanted = new Vector2(way.x, way.y).setLength(this.speed);
    velocity.lerp(wanted, Math.min(1, GRIP * seconds));
    position.addScaledVector(velocity, seconds).clampLength(0, RADIUS - BODY);
    for (const { centre, radius } of PILLARS)
      position
        .sub(centre)
        .clampLength(radius + BODY, Infinity)
        .add(centre);
  }
}

export class Arena {
  readonly ai = host(tactics, { seed: 1 });
  readonly hero = new Body(this.ai.add(player), new Vector2(0, 14), PLAYER_SPEED);
  readonly hunters = POSTS.map((post) => new Body(this.ai.add(hunter), post, HUNTER_SPEED));
  catches = 0;

  /** One frame: poses go in, time passes, and intents come out. */
  advance(input: Vec2, seconds: number): void {
    const { ai, hero, hunters } = this;
    ai.set(player, hero.id, { position: hero.position, velocity: hero.velocity });
    for (const { id, position } of hunters) ai.set(hunter, id, { position });
    const { snapshot } = ai.advance(seconds);

    hero.push(input, seconds);
    for (const body of hunters)
      body.push(snapshot.find(hunter, body.id)?.intent ?? { x: 0, y: 0 }, seconds);
    if (!hunters.some(({ position }) => position.distanceTo(hero.position) < 2 * BODY)) return;
    this.catches++;
    for (const { position, start } of [hero, ...hunters]) position.copy(start);
  }

  /** The squad's strategy, and what it believes of the player. */
  get thinking(): { strategy: string; belief: Readonly<Record<string, number>> } {
    const { strategy = 'pincer', rivals } = squad.get(this.ai.run.snapshot) ?? {};
    return { strategy, belief: rivals?.player?.belief ?? {} };
  }

  dispose(): void {
    this.ai.run.stop();
  }
}
