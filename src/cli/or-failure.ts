import { Failure } from "./failure.ts";

/** What goes wrong in `action` is the user's to mend, and gets one line. */
export async function orFailure<T>(context: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw new Failure(`${context}: ${(error as Error).message}`);
  }
}
