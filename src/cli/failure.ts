/** A failure that its message explains in full, so it is shown as one line with no stack trace. */
export class Failure extends Error {}

/** Ends a command whose child process has already said what went wrong. */
export class QuietExit extends Error {
  constructor(readonly status: number) {
    super(`exit status ${status}`);
  }
}
