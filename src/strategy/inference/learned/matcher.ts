import { digest } from '../../../base/hash.js';
import { exp } from '../../../base/math.js';
import { indexOfMax, type Belief, type Matcher } from '../belief.js';
import { leadersOf, weightiest, type Evidence } from '../evidence.js';
import { UNKNOWN } from '../library.js';
import { checkTime, type Seen, type Sighting } from '../sighting.js';
import { Accountant, copyOf, type Account } from './account.js';
import { cluesOf, type Verdict } from './clues.js';
import { discriminate } from './discriminant.js';
import { vote } from './forest.js';
import { freeFit, noveltyOf, signsOf } from './novelty.js';
import { noTraces, Observer, type Traces } from './observer.js';
import { expertsOf, pooled } from './pool.js';
import { rankOn } from './quantiles.js';
import { RoleTables } from './role-tables.js';
import { Summary } from './summary.js';
import { review, REVIEWS } from './switches.js';
import { Tokeniser } from './tokens.js';
import { stageOf, type LearnedLibrary } from './train.js';

/** The state of a learned matcher. It is plain data, and does not grow with the match. */
export interface LearnedState extends Traces {
  /** A digest of the library's numbers, to which alone the rest makes sense. */
  readonly library: string;
  /** The latest tick, or null before the first frame. */
  readonly tick: number | null;
  /** The latest tick at which switches were weighed. */
  readonly reviewed: number;
  /** The leading guess at the time of the last switch, and then its challengers. */
  readonly accounts: readonly Account[];
}

/** Roles of strategies less likely than this are left out of a belief. */
const SLIGHT = 1e-3;

export function learnedMatcher(
  library: LearnedLibrary,
): Matcher<Sighting, LearnedState, LearnedLibrary> {
  const { strategies, priors, encoding, price } = library;
  const { reading, clock, horizon } = encoding;
  const size = library.policies.length / strategies.length;
  const roleNames = library.policies.map(
    (policy, role) => policy ?? `${strategies[Math.floor(role / size)]}-${(role % size) + 1}`,
  );
  const observer = new Observer(reading);
  const tokeniser = new Tokeniser(reading, encoding.vocabulary);
  const summary = new Summary(encoding, tokeniser);
  const tables = new RoleTables(tokeniser, strategies.length, size);
  tables.load(library.counts);
  tables.mixture = library.mixture;
  const accountant = new Accountant(tables);
  const stamp = digest(JSON.stringify([encoding, library.pool]));

  function step(state: LearnedState, seen: Seen): LearnedState {
    const given = checkTime((seen as Seen | undefined)?.tick);
    const tick = Math.max(given, state.tick ?? given);
    const traces = { trails: [...state.trails], things: [...state.things] };
    const observations = observer.observe(
      traces,
      'sightings' in seen ? seen : { tick: given, sightings: [seen] },
    );
    if (observations.length === 0) return { ...state, ...traces, tick };
    let { reviewed } = state;
    let accounts = state.accounts.map(copyOf);
    if (accounts.length === 0) accounts = [accountant.open((reviewed = tick), summary.blank())];
    else if (tick - reviewed >= horizon / REVIEWS)
      ({ accounts } = review(accounts, accountant, (reviewed = tick), price, summary.blank()));
    const tokens = tokeniser.tokenise(observations);
    const phases = accounts.map(({ since }) => rankOn(clock, tick - since));
    for (const [i, { slot, fresh }] of observations.entries()) {
      tables.weigh(tokens, i);
      accounts.forEach((account, a) => accountant.enter(account, slot, fresh, phases[a]));
    }
    const entry = summary.entryOf(observations, tokens);
    for (const { sums, since } of accounts) summary.add(sums, tick - since, entry);
    return { library: stamp, ...traces, tick, reviewed, accounts };
  }

  function judge({ accounts: [account], tick }: LearnedState): Verdict {
    const features = summary.features(account.sums, (tick as number) - account.since);
    const stage = stageOf(encoding, account.seen);
    const scores = accountant.scores(account);
    const votes = vote(library.trees, features, strategies.length);
    const linear = discriminate(library.discriminants, features, stage);
    const experts = expertsOf(priors, scores, account.seen, votes, linear);
    const logs = pooled(library.pool, { stage, experts });
    return { account, features, votes, scores, stage, experts, logs };
  }

  function belief(state: LearnedState): Belief {
    const tick = state.tick ?? 0;
    const policies: Record<string, Record<string, number>> = {};
    const novelty: Record<string, number> = {};
    let [known, unknown, since] = [priors, 0.001, tick];
    if (state.accounts.length > 0) {
      const { account, logs, votes, scores, stage } = judge(state);
      const signs = signsOf(logs, votes, scores, freeFit(account), account.seen);
      [known, unknown, since] = [
        logs.map(exp),
        noveltyOf(library.alarms, signs, stage),
        account.since,
      ];
      const likely = [...known.keys()].filter((s) => known[s] >= SLIGHT);
      const total = likely.reduce((sum, s) => sum + known[s], 0);
      for (const { agent } of state.trails) [policies[agent], novelty[agent]] = [{}, unknown];
      for (const s of likely)
        for (const [slot, shares] of accountant.shares(account, s, state.trails.length).entries()) {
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
      since,
    };
  }

  function evidence(state: LearnedState): Evidence[] {
    if (state.accounts.length === 0 || strategies.length < 2) return [];
    const verdict = judge(state);
    const { account, features, logs } = verdict;
    const pair = leadersOf(logs);
    const clues = cluesOf(library, verdict, pair);
    const roles = accountant.shares(account, pair[0], clues.agents.length).map(indexOfMax);
    const ofAgent = (slot: number): string =>
      `how agent ${state.trails[slot].agent} fits the role ${roleNames[pair[0] * size + roles[slot]]}`;
    return weightiest(
      [
        ['how common the two are', clues.prior],
        ...clues.agents.map((weight, slot) => [ofAgent(slot), weight] as const),
        ...Array.from(
          clues.features,
          (weight, f) => [summary.describe(f, features, account.since), weight] as const,
        ),
      ],
      pair.map((s) => strategies[s]),
    );
  }

  const initial = { library: stamp, tick: null, reviewed: 0, accounts: [], ...noTraces(reading) };
  return { name: 'learned', library, initial, step, belief, evidence };
}
