import type { ZodMiniType } from 'zod/mini';

/** Calls `refuse` with the first part of a file's `content` that does not fit `schema`, if any. */
export function checkShape(
  schema: ZodMiniType,
  content: unknown,
  refuse: (cause: string) => never,
): void {
  const { error } = schema.safeParse(content);
  if (error) refuse(`it has a wrong or missing ${error.issues[0].path.join('.') || 'content'}`);
}
