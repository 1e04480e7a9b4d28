/**
 * The one of `known` that `name` stands for. Files ignore case and write `move-towards` and
 * `hungry?`, where code writes `moveTowards`, and `hungry` or `isHungry`.
 */
export function match(name: string, known: readonly string[]): string | undefined {
  if (known.includes(name)) return name;
  const lower = name.toLowerCase();
  const bare = letters(name);
  return (
    known.find((key) => key.toLowerCase() === lower) ??
    (isQuestion(name) ? known.find((key) => letters(key) === `is${bare}`) : undefined) ??
    known.find((key) => letters(key) === bare && (isQuestion(name) || !isQuestion(key)))
  );
}

const letters = (name: string): string => name.toLowerCase().replace(/[-_?]/g, '');
const isQuestion = (name: string): boolean => name.endsWith('?');
