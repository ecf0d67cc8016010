/** A number for every address, stored as the runs over which it stays the same. */
export class RangeValues {
  /** Each run lasts until the next begins, and differs from it. */
  private readonly runs: { readonly start: number; readonly value: number }[];

  constructor(initial: number) {
    this.runs = [{ start: -1, value: initial }];
  }

  set(start: number, end: number, value: number): void {
    const before = this.runAt(start - 1);
    const after = this.runAt(end);
    const resumed = this.runs[after].value;
    const changes = [];
    if (this.runs[before].value !== value) changes.push({ start, value });
    if (resumed !== value) changes.push({ start: end, value: resumed });
    this.runs.splice(before + 1, after - before, ...changes);
  }

  /** Gives undefined if the value changes within the range. */
  get(start: number, end: number): number | undefined {
    const run = this.runAt(start);
    return run === this.runAt(end - 1) ? this.runs[run].value : undefined;
  }

  private runAt(address: number): number {
    let low = 0;
    let high = this.runs.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.runs[middle].start <= address) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
