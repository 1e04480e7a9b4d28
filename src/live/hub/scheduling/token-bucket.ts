/** A token bucket, which limits the rate of some work and lets it come in bursts. It starts full. */
export class TokenBucket {
  #tokens: number;
  #filledAt = performance.now();

  constructor(
    private readonly tokensPerMs: number,
    readonly capacity: number,
  ) {
    this.#tokens = capacity;
  }

  /** The tokens that it holds at the time `now`. After an overdraft, that is below 0. */
  level(now = performance.now()): number {
    const earned = this.tokensPerMs * (now - this.#filledAt);
    this.#filledAt = now;
    return (this.#tokens = Math.min(this.capacity, this.#tokens + earned));
  }

  spend(tokens: number): void {
    this.#tokens -= tokens;
  }
}
