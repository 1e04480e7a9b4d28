export {
  above,
  atLeast,
  atMost,
  below,
  not,
  type Comparison,
  type Reference,
  type Relationship,
} from './comparisons.js';
export type { Conclusion, FactsOf, Profile, Readings, RuleBase, RulesOptions } from './contract.js';
export type { Conditions, Consequences, Rule, Vocabulary } from './language.js';
export { rules } from './rules.js';
export type { Firing, StatedFact, Why } from './why.js';
