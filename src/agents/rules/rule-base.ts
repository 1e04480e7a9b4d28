import { checkOptions, keyed } from '../../base/options.js';
import type { Recall } from '../../streams/operators/decider-state.js';
import { decider } from '../../streams/operators/decider.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import type { Agent } from '../../world/agent.js';
import { checkKeys, fail, show } from '../../base/errors.js';
import type { FieldSpec } from '../../world/fields.js';
import type { Memory } from '../../world/memory.js';
import { immutable, plain } from '../../base/plain.js';
import { checkValue } from './conditions.js';
import type { Conclusion, Profile } from './types.js';
import { defaultsOf } from './fact-type.js';
import { Interpreter, type Program, type FullProfile } from './interpreter.js';
import { CycleRecorder } from './why.js';

/** What the profiles of one rule base share. */
export interface CompiledRules extends Program {
  /** The declarations of the parameters. */
  readonly specs: Readonly<Record<string, FieldSpec>>;
  /** One for each remembered type, in the order of `types`. */
  readonly memories: readonly Memory<readonly unknown[]>[];
  readonly checkMadeOnce: ((self: Agent) => void) | undefined;
}

/** The decider for some rules under one profile. */
export function ruleBase(compiled: CompiledRules, profile: FullProfile): unknown {
  const { name, written, memories } = compiled;
  checkProfile(compiled, profile);
  // One interpreter serves every agent. A rule that delegates to its own base finds it busy, and gets a new one.
  let idle: Interpreter | undefined = new Interpreter(compiled, profile);
  const borrow = (): Interpreter => {
    const interpreter = idle ?? new Interpreter(compiled, profile);
    idle = undefined;
    return interpreter;
  };

  function decide(self: Agent, input: unknown): unknown {
    compiled.checkMadeOnce?.(self);
    const interpreter = borrow();
    const { remembered } = interpreter;
    const recorder = inspected() ? new CycleRecorder() : undefined;
    for (let i = 0; i < memories.length; i++) remembered[i].load(memories[i].get(self));
    const decision = interpreter.cycle(self, input, recorder);
    for (let i = 0; i < memories.length; i++)
      if (remembered[i].changed) memories[i].set(self, remembered[i].values());
    if (recorder) {
      const detail = recorder.why(decision !== undefined);
      explain({ by: 'rules', name, summary: recorder.summarise(detail, decision), detail });
    }
    idle = interpreter;
    return decision;
  }

  function consult(input: unknown, fields: object = {}): Conclusion<unknown, object> {
    const interpreter = borrow();
    const { base, remembered } = interpreter;
    checkKeys(fields, base.self.slots as string[], `The "self" of "${name}"`);
    const recorder = new CycleRecorder();
    memories.forEach(({ spec }, i) => remembered[i].load(spec.default));
    const self = { ...defaultsOf(base.self.type.slots), ...fields };
    const decision = plain(interpreter.cycle(self, input, recorder));
    const facts = [...base.relations]
      .filter(([, relation]) => relation !== base.self)
      .map(([type, relation]) => [type, relation.values()] as const);
    idle = interpreter;
    return { decision, facts: Object.fromEntries(facts), ...recorder.why(decision !== undefined) };
  }

  const parts = written
    .filter((builder) => profile.salience[builder.name] !== 'off')
    .flatMap(({ clauses }) => clauses.flatMap(({ args }) => args));
  const named = idle.remembered.map(({ type }, i) => [type.name, memories[i]] as const);
  const state = (recall: Recall): object =>
    Object.fromEntries(named.map(([type, facts]) => [type, recall(facts)]));
  return Object.assign(decider(decide, { name, parts, state }), {
    profile: immutable(profile),
    memories: Object.freeze(Object.fromEntries(named)),
    consult,
    with: (changes: Profile) => ruleBase(compiled, retune(profile, changes, name)),
  });
}

function retune(before: FullProfile, changes: Profile, name: string): FullProfile {
  const what = `A profile of "${name}"`;
  checkOptions(changes, what, { salience: keyed, params: keyed });
  const merged = <T>(old: Record<string, T>, given: object = {}, part: string): typeof old => {
    checkKeys(given, Object.keys(old), `${what}: "${part}"`);
    const set = (Object.entries(given) as [string, T][]).filter(([, value]) => value !== undefined);
    return immutable({ ...old, ...Object.fromEntries(set) }) as typeof old;
  };
  return {
    salience: merged(before.salience, changes.salience, 'salience'),
    params: merged(before.params, changes.params, 'params'),
  };
}

function checkProfile({ name, specs }: CompiledRules, { salience, params }: FullProfile): void {
  for (const [rule, value] of Object.entries(salience))
    if (value !== 'off' && !Number.isFinite(value))
      fail(`The salience of rule "${rule}" must be a finite number or "off", not ${show(value)}.`);
  for (const [param, value] of Object.entries(params))
    checkValue(specs[param], value, `Parameter "${param}" of "${name}"`);
}
