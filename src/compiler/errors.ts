import { MissingToolError } from "../tools.ts";

/** A fault in what the user gave us. Its message is printed as it stands, after "error:". */
export class CompileError extends Error {
  /** `location` is "file:line:column", where there is one. */
  constructor(
    message: string,
    readonly location?: string,
  ) {
    super(message);
  }
}

/** A tool failed, and `diagnostics` is what it said. */
export class ToolFailure extends Error {
  constructor(readonly diagnostics: string) {
    super(diagnostics);
  }
}

/** The text to show for a failed build, or undefined if `error` is a bug of ours. */
export function describeFailure(error: unknown, program: string): string | undefined {
  if (error instanceof ToolFailure) return error.diagnostics;
  if (error instanceof CompileError) return `${error.location ?? program}: error: ${error.message}\n`;
  const isOfTheSystem = error instanceof MissingToolError || (error instanceof Error && "syscall" in error);
  return isOfTheSystem ? `${program}: error: ${error.message}\n` : undefined;
}
