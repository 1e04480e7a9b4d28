/** How a search gets its matches played. */
import { fail } from '../../../base/errors.js';
import type { StrategyOrder } from '../../../strategy/playbook.js';
import { replicationSeed } from '../../../streams/run/seeds.js';
import { TEAM_PARAM } from '../../../streams/run/team-params.js';
import { nameOf } from '../../sweep/job/difference.js';
import type { PlannedRun } from '../../sweep/job/job.js';
import type { Design } from '../../sweep/plan/design.js';
import type { StudyRunner } from '../../sweep/runner.js';

/** 0 is the team, and 1 its rival. */
export type Side = 0 | 1;

/** What each side plays. A side that does not search has nothing. */
export type Pairing = readonly (StrategyOrder | undefined)[];

/** The pairing in which `side` plays `own`. */
export const pairing = (side: Side, own?: StrategyOrder, other?: StrategyOrder): Pairing =>
  side === 0 ? [own, other] : [other, own];

/** Matches with the same label and replication have the same seed. */
export interface Match {
  readonly pairing: Pairing;
  readonly label: string;
  readonly replication: number;
}

/** Plays matches through a study's runner, and counts them. */
export class Matches {
  played = 0;
  /** How many met the tick limit before the model's own end. */
  cutOff = 0;

  /** `sign` times the metric `score` is the payoff, which the first of `teams` wants high. */
  constructor(
    private readonly runner: StudyRunner,
    private readonly design: Design,
    private readonly teams: readonly string[],
    private readonly score: string,
    readonly sign: number,
  ) {}

  /** The payoff of each match. A table cannot leave out the runs that fail, so one of those ends the search. */
  async play(matches: readonly Match[]): Promise<number[]> {
    const payoffs: number[] = [];
    let loss: string | undefined;
    await this.runner.run(
      { total: matches.length, at: (i) => this.#plan(matches[i]) },
      (result) => {
        const score = result.metrics?.[this.score] ?? NaN;
        if (result.status === 'cut-off') this.cutOff++;
        if (!Number.isFinite(score))
          loss ??= `The run with ${nameOf(result)} has no score. ${result.error ?? `Its "${this.score}" is ${score}. Make that a number in every run.`}`;
        payoffs.push(this.sign * score);
      },
    );
    if (loss) fail(loss);
    this.played += matches.length;
    return payoffs;
  }

  #plan({ pairing: sides, label, replication }: Match): PlannedRun {
    const { design, teams } = this;
    const params = Object.fromEntries(teams.map((team, side) => [TEAM_PARAM + team, sides[side]]));
    const seed = replicationSeed(`${design.plan.seed}_${label}`, replication);
    return { job: design.jobOf(seed, params), replication };
  }
}
