// Turns a burst of requests into one run, and never has two runs at once.

export class Coalesced {
  private timer: NodeJS.Timeout | undefined;
  private last: Promise<void> = Promise.resolve();
  private next: Promise<void> | undefined;

  /** The job must not throw. */
  constructor(
    private readonly job: () => Promise<void>,
    private readonly delayMs: number,
  ) {}

  /** A later request does not put the run off, so a steady stream of them still gets runs. */
  soon(): void {
    this.timer ??= setTimeout(() => void this.now(), this.delayMs);
  }

  /** Resolves after a run that started later than this call. */
  now(): Promise<void> {
    this.cancel();
    this.next ??= this.last = this.last.then(() => {
      this.next = undefined;
      return this.job();
    });
    return this.next;
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
