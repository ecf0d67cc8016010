/** The parameters that a thread's or a warp's function takes after the kernel's own. */
import { type Type, types, type Value } from "../../llvm/index.ts";

export interface WarpParams {
  /** Of the first lane. In a linear variant, x is that lane's rank in its block. */
  readonly threadId: readonly Value[];
  readonly blockId: readonly Value[];
  readonly blockDim: readonly Value[];
  readonly gridDim: readonly Value[];
  /** The block's shared memory, and the warp's private memory. */
  readonly shared: Value;
  readonly private: Value;
  /** The lane's place in its warp. */
  readonly column: Value;
  readonly row: Value;
}

export function warpParamTypes(): Type[] {
  return [...new Array<Type>(12).fill(types.i32), types.ptr, types.ptr, types.i32, types.i32];
}

export function readWarpParams(params: readonly Value[]): WarpParams {
  const own = params.slice(-warpParamTypes().length);
  const [threadId, blockId, blockDim, gridDim] = [0, 3, 6, 9].map((start) => own.slice(start, start + 3));
  return { threadId, blockId, blockDim, gridDim, shared: own[12], private: own[13], column: own[14], row: own[15] };
}

export function listWarpParams(params: WarpParams): Value[] {
  const { threadId, blockId, blockDim, gridDim, shared, column, row } = params;
  return [...threadId, ...blockId, ...blockDim, ...gridDim, shared, params.private, column, row];
}
