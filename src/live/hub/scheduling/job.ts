/**
 * Work that yields after each tick, so that viewers are answered while it goes on, and so that it
 * can be dropped. It yields `'wait'` if nothing can be done until later.
 */
export type YieldingJob<T = void> = Generator<'wait' | void, T, void>;

/** Does some of a job, and says whether that finished it. */
export function workOn(job: YieldingJob, deadline: number): boolean {
  for (;;) {
    const { done, value } = job.next();
    if (done) return true;
    if (value === 'wait' || performance.now() >= deadline) return false;
  }
}

/** Waits for a promise within a job. It gives nothing if the promise rejects. */
export function* resultOf<T>(promise: Promise<T>): YieldingJob<T | undefined> {
  let outcome: { value?: T } | undefined;
  promise.then(
    (value) => (outcome = { value }),
    () => (outcome = {}),
  );
  while (!outcome) yield 'wait';
  return outcome.value;
}
