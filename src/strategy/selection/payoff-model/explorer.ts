import type { OperatorFunction } from 'rxjs';
import { fail } from '../../../base/errors.js';
import { indexOfMax } from '../../../base/lists.js';
import type { Random } from '../../../base/random.js';
import { map } from '../../../streams/operators/rx/map.js';
import type { Decision } from '../decision.js';
import { playbookOf, type Situation } from '../situation.js';
import { situationInputs, strategyInputs, type Features } from './inputs.js';
import type { Candidate } from './network.js';
import { RECONSIDER, type Trainer, type Trajectory } from './trainer.js';

interface ExplorerOptions {
  readonly features?: Features<never>;
  readonly every: number;
  /** The chance at each decision of beginning to try a strategy at random. */
  readonly exploration: number;
}

/** The gain, as a share of the results' range, that a switch must promise. */
const SWITCH_COST = 0.005;

/** Selection for one match of practice, by temporally extended ε-greedy exploration: it plays the best strategy, or for a while a random one. */
export class Explorer {
  readonly selection: OperatorFunction<Situation, Decision> = map((situation: Situation) =>
    this.#decide(situation),
  );
  #names: string[] = [];
  #candidates: Candidate[] = [];
  readonly #inputs: number[] = [];
  readonly #starts = [0];
  readonly #chosen: number[] = [];
  #decided = -Infinity;
  #trying = false;

  constructor(
    private readonly trainer: Trainer,
    private readonly random: Random,
    private readonly options: ExplorerOptions,
  ) {}

  trajectory(): Trajectory {
    const inputs = Float32Array.from(this.#inputs);
    return { candidates: this.#candidates, inputs, starts: this.#starts, chosen: this.#chosen };
  }

  #decide(situation: Situation): Decision {
    const { time, strategy: from } = situation;
    if (time <= this.#decided)
      fail('The "selection" that learnPayoffs() gives is for one team in one match.');
    const due = time - this.#decided >= this.options.every * (1 - 1e-9);
    if (due) this.#decided = time;
    const to = due ? this.#choose(situation) : from;
    return { choice: to === from ? 'ignore' : 'counter', from, to, reason: 'it is practising' };
  }

  #choose(situation: Situation): string {
    const { trainer, random, options } = this;
    if (this.#names.length === 0) {
      const playbook = playbookOf(situation);
      this.#names = Object.keys(playbook);
      this.#candidates = Object.values(playbook)
        .map(strategyInputs)
        .map((own) => trainer.candidate(own));
    }
    const inputs = trainer.situation(situationInputs(situation, options.features));
    let chosen = this.#names.indexOf(situation.strategy);
    this.#trying &&= !random.chance(RECONSIDER);
    if (!this.#trying && random.chance(options.exploration))
      [this.#trying, chosen] = [true, random.int(this.#names.length)];
    if (!this.#trying) {
      const values = trainer.values(inputs, this.#candidates);
      const best = indexOfMax(values);
      if (values[best] - values[chosen] > SWITCH_COST) chosen = best;
    }
    this.#starts.push(this.#inputs.push(...inputs));
    this.#chosen.push(chosen);
    return this.#names[chosen];
  }
}
