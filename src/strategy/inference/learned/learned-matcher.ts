import { indexOfMax } from '../../../base/lists.js';
import { exp } from '../../../base/math.js';
import { UNKNOWN, type Belief, type Evidence } from '../belief.js';
import { leadersOf, weightiest } from '../evidence.js';
import { inTimeOrder, lastSeen } from '../late-sightings.js';
import type { Matcher } from '../matcher.js';
import { checkTime, type Seen, type Sighting } from '../sighting.js';
import { attribute, type Classification } from './attribution.js';
import { vote } from './classifiers/extra-trees.js';
import { discriminate } from './classifiers/linear-discriminant.js';
import { MISFIT, misfitAt, noveltyOf, signsOf } from './classifiers/novelty.js';
import { expertsOf, pooled } from './classifiers/opinion-pool.js';
import { stageOf } from './features/encoding.js';
import { RunningFeatures } from './features/running-features.js';
import { Tokeniser } from './features/tokens.js';
import { stampOf, type LearnedLibrary } from './learned-library.js';
import { rankOn } from './numerics/quantile-grid.js';
import { noTraces, Observer, type Traces } from './observation/observer.js';
import { ageOf, copyOf, freeFit, RoleScorer, type Hypothesis } from './roles/role-scorer.js';
import { RoleTables } from './roles/role-tables.js';
import { SWITCH_TRIALS, trySwitch } from './roles/switch-search.js';

/**
 * The state of a learned matcher. It is plain data, and does not grow with the match. Saved beliefs
 * hold its keys, so they cannot be renamed.
 */
export interface LearnedState extends Traces {
  /** The library's `stampOf`. The rest makes sense only to that library. */
  readonly library: string;
  /** The latest tick, or null before the first frame. */
  readonly tick: number | null;
  /** The latest tick at which switches were weighed. */
  readonly reviewed: number;
  /** The hypotheses about the time of the last switch, the leading one first. */
  readonly accounts: readonly Hypothesis[];
}

/** Roles of strategies less likely than this are left out of a belief. */
const SLIGHT = 1e-3;

/**
 * The matcher for a learned library. Each frame adds to running sums, and the classifiers run only
 * when a belief is asked for.
 */
export function learnedMatcher(
  library: LearnedLibrary,
): Matcher<Sighting, LearnedState, LearnedLibrary> {
  const { strategies, priors, encoding, price, joining } = library;
  const prices = joining === undefined ? [price] : [price, joining];
  const { reading, clock, horizon } = encoding;
  const size = library.policies.length / strategies.length;
  const roleNames = library.policies.map(
    (policy, role) => policy ?? `${strategies[Math.floor(role / size)]}-${(role % size) + 1}`,
  );
  const observer = new Observer(reading);
  const tokeniser = new Tokeniser(reading, encoding.vocabulary);
  const summary = new RunningFeatures(encoding, tokeniser);
  const tables = new RoleTables(tokeniser, strategies.length, size);
  tables.load(library.counts);
  tables.mixture = library.mixture;
  const scorer = new RoleScorer(tables);
  const stamp = stampOf(library);

  function step(state: LearnedState, seen: Seen): LearnedState {
    const given = checkTime((seen as Seen | undefined)?.tick);
    const tick = Math.max(given, state.tick ?? given);
    const traces = { trails: [...state.trails], things: [...state.things] };
    const observations = observer.observe(
      traces,
      'sightings' in seen ? inTimeOrder(seen) : { tick: given, sightings: [seen] },
    );
    if (observations.length === 0) return { ...state, ...traces, tick };
    let { reviewed } = state;
    let hypotheses = state.accounts.map(copyOf);
    if (hypotheses.length === 0) hypotheses = [scorer.open((reviewed = tick), summary.blank())];
    else if (tick - reviewed >= horizon / SWITCH_TRIALS)
      ({ hypotheses } = trySwitch(hypotheses, scorer, (reviewed = tick), prices, summary.blank()));
    const tokens = tokeniser.tokenise(observations);
    const phases = hypotheses.map((hypothesis) => rankOn(clock, ageOf(hypothesis, tick)));
    for (const [i, { slot, fresh }] of observations.entries()) {
      tables.weigh(tokens, i);
      hypotheses.forEach((hypothesis, a) => scorer.enter(hypothesis, slot, fresh, phases[a]));
    }
    const entry = summary.entryOf(observations, tokens);
    for (const { sums, since } of hypotheses) summary.add(sums, tick - since, entry);
    return { library: stamp, ...traces, tick, reviewed, accounts: hypotheses };
  }

  function classify({ accounts: [hypothesis], tick }: LearnedState): Classification {
    const features = summary.features(hypothesis.sums, (tick as number) - hypothesis.since);
    const stage = stageOf(encoding, hypothesis.seen);
    const scores = scorer.scores(hypothesis);
    const votes = vote(library.trees, features, strategies.length);
    const linear = discriminate(library.discriminants, features, stage);
    const experts = expertsOf(priors, scores, hypothesis.seen, votes, linear);
    const logs = pooled(library.pool, { stage, experts });
    return { hypothesis, features, votes, scores, stage, experts, logs };
  }

  function belief(state: LearnedState): Belief {
    const tick = state.tick ?? 0;
    const policies: Record<string, Record<string, number>> = {};
    const novelty: Record<string, number> = {};
    let [known, unknown, since] = [priors, 0.001, tick];
    if (state.accounts.length > 0) {
      const { hypothesis, logs, votes, scores, stage } = classify(state);
      const signs = signsOf(logs, votes, scores, freeFit(hypothesis), hypothesis.seen);
      // The usual misfit was measured from an opening on, so a joined strategy's is too.
      if (hypothesis.joined) {
        const seen = hypothesis.joined.seen + hypothesis.seen;
        const misfit = -(hypothesis.joined.fit + scores[indexOfMax(logs)]) / seen;
        signs[MISFIT] = misfitAt(library.alarms, misfit, stageOf(encoding, seen), stage);
      }
      [known, unknown, since] = [
        logs.map(exp),
        noveltyOf(library.alarms, signs, stage),
        hypothesis.since,
      ];
      const likely = [...known.keys()].filter((s) => known[s] >= SLIGHT);
      const total = likely.reduce((sum, s) => sum + known[s], 0);
      for (const { agent } of state.trails) [policies[agent], novelty[agent]] = [{}, unknown];
      for (const s of likely)
        for (const [slot, shares] of scorer.shares(hypothesis, s, state.trails.length).entries()) {
          const own = policies[state.trails[slot].agent];
          for (const [r, share] of shares.entries()) {
            const name = roleNames[s * size + r];
            own[name] = (Object.hasOwn(own, name) ? own[name] : 0) + (share * known[s]) / total;
          }
        }
    }
    const names = [...strategies, UNKNOWN];
    const { doubt = 0 } = library;
    const tempered = known.map((chance) => chance * (1 - doubt) + doubt / known.length);
    const chances = [...tempered.map((chance) => chance * (1 - unknown)), unknown];
    const best = indexOfMax(chances);
    const all = Object.fromEntries(names.map((name, s) => [name, chances[s]]));
    return {
      tick,
      belief: all,
      policies,
      novelty,
      best: names[best],
      confidence: chances[best],
      ...(doubt > 0 && { ceiling: 1 - doubt + doubt / known.length }),
      since,
    };
  }

  function evidence(state: LearnedState): Evidence[] {
    if (state.accounts.length === 0 || strategies.length < 2) return [];
    const classification = classify(state);
    const { hypothesis, features, logs } = classification;
    const pair = leadersOf(logs);
    const parts = attribute(library, classification, pair);
    const roles = scorer.shares(hypothesis, pair[0], parts.agents.length).map(indexOfMax);
    const ofAgent = (slot: number): string =>
      `how agent ${state.trails[slot].agent} fits the role ${roleNames[pair[0] * size + roles[slot]]}`;
    return weightiest(
      [
        ['how common the two are', parts.prior],
        ...parts.agents.map((weight, slot) => [ofAgent(slot), weight] as const),
        ...Array.from(
          parts.features,
          (weight, f) => [summary.describe(f, features, hypothesis.since), weight] as const,
        ),
      ],
      pair.map((s) => strategies[s]),
    );
  }

  const initial = { library: stamp, tick: null, reviewed: 0, accounts: [], ...noTraces(reading) };
  const accepts = (state: unknown): boolean =>
    (state as LearnedState | undefined)?.library === stamp;
  return { name: 'learned', library, initial, step, belief, evidence, accepts, lastSeen };
}
