/** The names and descriptions of error codes. */
import { errorCodes, errorStrings, type ErrorName } from "../api/errors.ts";
import type { Address } from "./caller-memory.ts";
import type { Context } from "./context.ts";
import { invalidValue, requirePointer } from "./error.ts";

function findName(code: number): ErrorName | undefined {
  return (Object.keys(errorCodes) as ErrorName[]).find((name) => errorCodes[name] === code);
}

function requireName(code: number): ErrorName {
  const name = findName(code);
  if (!name) throw invalidValue(`${code} is no error code`);
  return name;
}

export function errorName(code: number): ErrorName {
  return findName(code) ?? "hipErrorUnknown";
}

function describe(name: ErrorName): string {
  return errorStrings[name] ?? "unknown error";
}

export function hipGetErrorName(ctx: Context, code: number): Address {
  return ctx.memory.intern(errorName(code));
}

export function hipGetErrorString(ctx: Context, code: number): Address {
  return ctx.memory.intern(describe(errorName(code)));
}

export function hipDrvGetErrorName(ctx: Context, code: number, errorString: Address): void {
  requirePointer(errorString, "errorString");
  ctx.memory.writeU64(errorString, ctx.memory.intern(requireName(code)));
}

export function hipDrvGetErrorString(ctx: Context, code: number, errorString: Address): void {
  requirePointer(errorString, "errorString");
  ctx.memory.writeU64(errorString, ctx.memory.intern(describe(requireName(code))));
}
