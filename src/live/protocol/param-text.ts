import type { FieldSpec } from '../../world/fields.js';

/**
 * A parameter's value as the text that `model.parse` reads. One with no `spec` is a team's, which
 * takes a strategy's name as it is.
 */
export function paramText(value: unknown, spec?: FieldSpec): string {
  const { choices, type, default: initial = value } = spec ?? {};
  const isPlain = choices ?? (type === 'number' || typeof initial === 'string');
  return isPlain ? String(value) : (JSON.stringify(value) ?? '');
}
