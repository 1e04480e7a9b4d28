/** Is told of each row that changes. */
export interface Watcher {
  note(row: number): void;
}

/** Watches a whole table in every stage. */
export interface Follower extends Watcher {
  /** Is told of the changes that concern only the agent itself, such as those to its links. */
  readonly own: Watcher;
}

/** The rows that have changed since something was worked out from a table, so that it can catch up. */
export class ChangeLog implements Watcher {
  readonly rows: number[] = [];
  /** Whether there were so many changes that looking at every row is cheaper. */
  private overflowed = false;

  constructor(private readonly limit: number) {}

  note(row: number): void {
    if (this.rows.length < this.limit) this.rows.push(row);
    else this.overflowed = true;
  }

  /** Empties the log. Tells `reader` of each of the first `count` rows that may have changed. */
  drain(count: number, reader: { update(row: number): void }): void {
    const { rows } = this;
    for (let row = rows.pop(); row !== undefined; row = rows.pop())
      if (row < count && !this.overflowed) reader.update(row);
    for (let row = 0; this.overflowed && row < count; row++) reader.update(row);
    this.overflowed = false;
  }
}
