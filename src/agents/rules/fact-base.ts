import type { FactType } from './fact-type.js';
import { Fact, FactRelation } from './relation.js';

/** The facts of the agent whose cycle is running. */
export class FactBase {
  readonly relations: ReadonlyMap<string, FactRelation>;
  /** The types that some rule can retract. */
  readonly retractable = new Set<FactRelation>();
  /** The one fact that is the agent. */
  readonly self: FactRelation;
  agent: unknown;
  input: unknown;
  /** How many changes this cycle has made. */
  time = 0;

  constructor(
    types: readonly FactType[],
    /** Called after each assertion and retraction. */
    private readonly onChange: (fact: Fact) => void,
  ) {
    this.relations = new Map(types.map((type) => [type.name, new FactRelation(type)]));
    this.self = this.relations.get('self') as FactRelation;
    this.self.load({});
  }

  begin(agent: unknown, input: unknown): void {
    this.self.facts[0].value = this.agent = agent;
    this.input = input;
    this.time = 0;
  }

  assert(relation: FactRelation, value: unknown): void {
    if (relation.has(value)) return;
    const fact = new Fact(relation, value, ++this.time);
    relation.add(fact);
    this.onChange(fact);
  }

  retract(fact: Fact): void {
    if (!fact.alive) return;
    this.time++;
    fact.relation.remove(fact);
    this.onChange(fact);
  }
}
