/** Gives a call to OpenBLAS. Most routines take rocBLAS's own arguments, in Fortran's way. */
import { constants } from "../../abi/blas.ts";
import type { Calls, Result } from "../common/calls.ts";
import { openBlas } from "../common/foreign.ts";
import { ownLibrary } from "../common/kernels.ts";
import { constant, float32, float64, int32, letter, scratch, type Argument, type Operand } from "../common/operands.ts";
import { enums, isComplex, plain, type ElementType } from "./elements.ts";
import type { Plan } from "./plan.ts";
import type { Problem } from "./problem.ts";
import { originOf } from "./resizing.ts";
import { tilesOf, type Tile } from "./tiles.ts";

/** Adds one tile's calls. */
export type Way = (calls: Calls, tile: Tile, problem: Problem) => void;

const resultKinds: Record<string, Result["returns"]> = { s: "float", d: "double", c: "double", z: "complexDouble" };
const everything = letter("A");

export function letterOf(role: keyof typeof enums, value: number): string {
  return enums[role].letters[value - enums[role].first];
}

export function numberIn(type: ElementType, value: number): Operand {
  return type.real === "s" ? float32(value) : float64(value);
}

/** `names` are parameters of the call. Without them, all that Fortran's routine of the same name takes. */
export function fortranArguments(problem: Problem, { sizes, pointers }: Tile, names?: string): Argument[] {
  const { routine } = problem;
  const sizeOf = (name: string, least: number) =>
    constant(Math.max(sizes[name], least), 0, sizes === problem.sizes ? originOf(problem, name) : undefined);
  const roleOf = (name: string) => routine.parameters.find((parameter) => parameter.name === name)!.role;
  const taken = names?.split(" ").map((name) => ({ name, role: roleOf(name) })) ?? routine.parameters;
  const args: Argument[] = [];
  for (const { name, role } of taken) {
    if (role === "array" || role === "scalar" || (role === "result" && names)) args.push(pointers[name]);
    else if (role === "increment") args.push(int32(sizes[name]));
    else if (role === "size" || role === "leadingDimension") args.push(sizeOf(name, role === "size" ? 0 : 1));
    else if (role in enums) args.push(letter(letterOf(role as keyof typeof enums, sizes[name])));
  }
  return args;
}

export const directly: Way = (calls, tile, problem) => {
  const { variant, views } = problem;
  const { result } = tile.pointers;
  // Fortran's index has 32 bits.
  if (views.result?.type.letter === "l") calls.call("dcopy_", [int32(1), float64(0), int32(1), result, int32(1)]);
  const returns = result && (resultKinds[views.result.type.letter] ?? "int32");
  calls.call(`${variant.name}_`, fortranArguments(problem, tile), returns && { returns, to: result });
};

/** Calls the routine of the call's type. Text among `args` names parameters of the call. */
function callWith(calls: Calls, tile: Tile, problem: Problem, name: string, ...args: (string | Argument)[]): void {
  const flat = args.flatMap((each) => (typeof each === "string" ? fortranArguments(problem, tile, each) : each));
  calls.call(`${problem.type.letter}${name}_`, flat);
}

/** For an alpha on the device, which may be zero. It leaves `k` or 0 in `slot`. */
export function depthUnlessZero(calls: Calls, { views: { alpha }, sizes }: Problem, slot: Operand): Operand {
  const args = [alpha.pointer, alpha.type.bytes, alpha.type.one, sizes.k];
  calls.callIn(ownLibrary, "rosehip_depth_unless_zero", args, { returns: "int32", to: slot });
  return slot;
}

const multiply: Way = (calls, tile, problem) => {
  const { sizes, pointers } = tile;
  const output = pointers.D ? "D ldd" : "C ldc";
  if (pointers.D && sizes.C !== sizes.D && sizes.C !== 0 && problem.known.beta !== "zero") {
    callWith(calls, tile, problem, "lacpy", everything, "m n C ldc D ldd");
  }
  const depth = problem.isDeviceMode ? depthUnlessZero(calls, problem, scratch()) : "k";
  callWith(calls, tile, problem, "gemm", "transA transB m n", depth, `alpha A lda B ldb beta ${output}`);
};

const multiplyWidened: Way = (calls, { sizes, pointers }, { views }) => {
  const { A, B, C, D = C, alpha, beta } = pointers;
  const { transA, transB, m, n, k, lda, ldb, ldc, ldd = ldc } = sizes;
  const gemm = calls.addressOf(views.A.type.letter === "q" ? "dgemm_" : "sgemm_");
  const types = [views.A, views.C, views.alpha].map(({ type }) => type.code);
  const operations = [transA, transB].map((each) => letterOf("operation", each).charCodeAt(0));
  const operands = [alpha, A, lda, B, ldb, beta, C, ldc, D, ldd, scratch()];
  calls.scratchBytes = constants.mixedScratchBytes;
  calls.callIn(ownLibrary, "rosehip_mixed_product", [gemm, ...types, ...operations, m, n, k, ...operands]);
};

/** LAPACK's status goes to the start of the scratch memory where nobody asks for it, and its workspace follows. */
function lapackWorkspace(calls: Calls, { sizes: { m = 0, n, nrhs = 0 } }: Tile, { type }: Problem): Argument[] {
  const blockSize = 64;
  const count = (blockSize + 1) * (Math.max(n, Math.min(m, n) + nrhs) + blockSize + 1);
  calls.scratchBytes = 16 + count * type.bytes;
  return [scratch(16), int32(count)];
}

const ways: Record<string, Way | undefined> = {
  gemm: multiply,
  trmm(calls, tile, problem) {
    if (tile.sizes.B !== tile.sizes.C) callWith(calls, tile, problem, "lacpy", everything, "m n B ldb C ldc");
    callWith(calls, tile, problem, "trmm", "side uplo transA diag m n alpha A lda C ldc");
  },
  trtri(calls, tile, problem) {
    const { uplo, diag, n, ldinvA } = tile.sizes;
    const [zero, one] = [numberIn(problem.type, 0), numberIn(problem.type, 1)];
    const other = letter(letterOf("fill", uplo) === "U" ? "L" : "U");
    const below = tile.pointers.invA.plus((letterOf("fill", uplo) === "U" ? 1 : ldinvA) * problem.type.bytes);
    callWith(calls, tile, problem, "lacpy", "uplo n n A lda invA ldinvA");
    callWith(calls, tile, problem, "laset", other, int32(n - 1), int32(n - 1), zero, zero, below, "ldinvA");
    if (letterOf("diagonal", diag) === "U")
      callWith(calls, tile, problem, "copy", "n", one, int32(0), "invA", int32(ldinvA + 1));
    callWith(calls, tile, problem, "trtri", "uplo diag n invA ldinvA", scratch());
  },
  geam(calls, tile, problem) {
    const { transA } = tile.sizes;
    const shape = transA === plain ? "m n" : "n m";
    callWith(calls, tile, problem, "omatcopy", letter("C"), `transA ${shape} alpha A lda C ldc`);
  },
  getrf: (calls, tile, problem) => callWith(calls, tile, problem, "getrf", "n n A lda ipiv info"),
  getrs: (calls, tile, problem) => callWith(calls, tile, problem, "getrs", "trans n nrhs A lda ipiv B ldb", scratch()),
  getri(calls, tile, problem) {
    callWith(calls, tile, problem, "lacpy", everything, "n n A lda C ldc");
    callWith(calls, tile, problem, "getri", "n C ldc ipiv", ...lapackWorkspace(calls, tile, problem), "info");
  },
  geqrf(calls, tile, problem) {
    callWith(calls, tile, problem, "geqrf", "m n A lda tau", ...lapackWorkspace(calls, tile, problem), scratch());
  },
  gels(calls, tile, problem) {
    callWith(
      calls,
      tile,
      problem,
      "gels",
      "trans m n nrhs A lda B ldb",
      ...lapackWorkspace(calls, tile, problem),
      "info",
    );
  },
};

function wayOf(problem: Problem): Way | undefined {
  const { variant, routine, known, views, sizes } = problem;
  const { family } = routine.selection;
  if (variant.isOwn) return family === "gemm" ? multiplyWidened : undefined;
  const isLacking =
    family === "dgmm" ||
    // OpenBLAS would turn NaNs into zeros.
    (family === "scal" && known.alpha !== "other") ||
    (family === "geam" && (known.beta !== "zero" || sizes.A === sizes.C)) ||
    // OpenBLAS steps back by half an element.
    (["syr2", "spr"].includes(family) && isComplex(problem.type) && (sizes.incx < 0 || sizes.incy < 0)) ||
    (family === "rotm" && !views.param) ||
    ((family === "getrf" || family === "getri") && !views.ipiv);
  return isLacking ? undefined : (ways[family] ?? directly);
}

/** Each tile leaves its sum in the workspace, and a second step adds those. */
function addInParts(plan: Plan, calls: Calls, tiles: Tile[]): void {
  const { problem } = plan;
  const { type, pointer } = problem.views.result;
  const sums = plan.room(tiles.length * type.bytes);
  tiles.forEach((tile, at) => {
    directly(
      calls.nextTask(),
      { ...tile, pointers: { ...tile.pointers, result: sums.plus(at * type.bytes) } },
      problem,
    );
  });
  const args = [int32(tiles.length), sums, int32(1)];
  const [name, more] =
    problem.routine.selection.family === "nrm2"
      ? ["nrm2", []]
      : [isComplex(type) ? "dotu" : "dot", [numberIn(type, 1), int32(0)]];
  const result = { returns: resultKinds[type.letter], to: pointer };
  plan.calls(openBlas).call(`${type.letter}${name}_`, [...args, ...more], result);
}

/** False if OpenBLAS has no way. */
export function planOnCpu(plan: Plan): boolean {
  const { problem } = plan;
  const way = wayOf(problem);
  if (!way) return false;
  const [calls, tiles] = [plan.calls(openBlas), tilesOf(plan)];
  calls.cost = problem.cost / tiles.length;
  calls.scratchBytes = 16;
  plan.isResizable = tiles.length === 1 && (way === directly || (way === multiply && !problem.isDeviceMode));
  if (problem.views.result && tiles.length > 1) addInParts(plan, calls, tiles);
  else for (const tile of tiles) way(calls.nextTask(), tile, problem);
  return true;
}
