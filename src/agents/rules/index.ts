export { above, atLeast, atMost, below, not, type Comparison } from './comparisons.js';
export type { Conclusion, FactsOf, Profile, Readings, RuleBase, RulesOptions } from './types.js';
export type { Conditions, Consequences, Rule, Vocabulary } from './language.js';
export { rules } from './rules.js';
export type { Firing, Why } from './why.js';
