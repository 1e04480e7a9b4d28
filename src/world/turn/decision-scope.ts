/**
 * What a decider passes to the deciders that it calls, besides the agent and the input. Each run
 * has its own, so a run that is stepped inside a callback is not affected by the decider around it.
 */
export class DecisionScope {
  /** The weights of each `weighted` decider or strategy that is now being called, outermost first. */
  readonly weights: Readonly<Partial<Record<string, number>>>[] = [];
  /** The steering context of the body that is now being steered, if any. */
  steering: object | undefined = undefined;
  /**
   * Changes whenever `drive` moves an agent. It returns nothing, as does a decider that declines,
   * so a caller that would go on to its next choice compares this before and after.
   */
  moves = 0;
  readonly #shared = new Map<symbol, unknown>();

  /** The value that the deciders of this run share under `key`. It is made on first use, and no snapshot holds it. */
  shared<T>(key: symbol, make: () => T): T {
    let value = this.#shared.get(key) as T | undefined;
    if (value === undefined) this.#shared.set(key, (value = make()));
    return value;
  }
}
