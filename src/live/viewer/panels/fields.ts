import type { FieldSpec } from '../../../world/fields.js';
import { paramText } from '../../protocol/param-text.js';
import { h, words } from '../dom.js';

/** The control of one parameter. Its value is text, which the model reads as it does that of `--set`. */
export interface ParamControl {
  readonly element: HTMLElement;
  readonly text: string;
  /** Whether it holds typing that has not been entered. */
  readonly edited: boolean;
  /** Shows a value. If that is no change, the caret and the selection stay where they are. */
  show(value: unknown): void;
}

interface FieldOptions {
  /** Starts the ids of its inputs. */
  id: string;
  hint?: string;
  /** A value has been entered. */
  set(text: string): void;
}

export function field(
  name: string,
  spec: FieldSpec,
  { id, hint, set }: FieldOptions,
): ParamControl {
  const label = words(name);
  const input = inputFor(spec);
  Object.assign(input, { id, ariaLabel: label });
  const slider = sliderFor(spec);
  let entered = '';
  const text = (): string => (isCheckbox(input) ? String(input.checked) : input.value);
  const enter = (): void => set((entered = text()));
  input.onchange = enter;
  if (slider) {
    Object.assign(slider, { id: `${id}-slider`, ariaLabel: `${label} slider`, onchange: enter });
    slider.oninput = () => (input.value = slider.value);
  }
  const note = hint && h('small.faint', { id: `${id}-hint` }, hint);
  if (note) input.setAttribute('aria-describedby', note.id);
  return {
    element: h('div.field', {}, h('label', { htmlFor: id }, label), input, slider, note),
    get text() {
      return text();
    },
    get edited() {
      return text() !== entered;
    },
    show: (value) => {
      entered = paramText(value, spec);
      if (isCheckbox(input)) input.checked = value === true;
      else if (input.value !== entered) input.value = entered;
      if (slider) slider.value = entered;
      entered = text();
    },
  };
}

const isCheckbox = (input: HTMLElement): input is HTMLInputElement & { type: 'checkbox' } =>
  input.matches('[type=checkbox]');

function inputFor({
  type,
  choices,
  min,
  max,
  integer,
}: FieldSpec): HTMLInputElement | HTMLSelectElement {
  if (type === 'boolean') return h('input', { type: 'checkbox' });
  if (choices)
    return h(
      'select',
      {},
      choices.map((c) => h('option', { value: String(c) }, String(c))),
    );
  if (type !== 'number') return h('input', { autocapitalize: 'off', spellcheck: false });
  const limits = { min: String(min ?? ''), max: String(max ?? '') };
  return h('input', { type: 'number', step: integer ? '1' : 'any', ...limits });
}

function sliderFor({
  type,
  min = NaN,
  max = NaN,
  integer,
}: FieldSpec): HTMLInputElement | undefined {
  if (type !== 'number' || !Number.isFinite(max - min)) return undefined;
  const step = integer ? 1 : 10 ** Math.floor(Math.log10((max - min) / 50));
  return h('input', { type: 'range', min: String(min), max: String(max), step: String(step) });
}
