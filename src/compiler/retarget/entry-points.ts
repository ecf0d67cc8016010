/** Entry points are what the host can name: kernels, and `__device__`, `__constant__` and `__managed__` variables. */
import type { VariableInfo } from "../../api/code-object.ts";
import { CompileError } from "../errors.ts";
import {
  addressSpaces,
  callingConventions,
  runPipeline,
  type Func,
  type GlobalValue,
  type IrModule,
  type Variable,
} from "../llvm/index.ts";
import type { RetargetPass } from "./job.ts";

/** Clang splits a managed variable into a pointer with its name, and its initial value with this suffix. */
const managedSuffix = ".managed";
const defaultMaxThreads = 1024;
const reservedByPtx = ["A7", "WARP_SZ", "function_name", "inlined_at"];

export function isKernel(func: Func): boolean {
  return func.callingConvention === callingConventions.amdgpuKernel && !func.isDeclaration;
}

function isHostVisible(variable: Variable): boolean {
  return variable.isExternallyInitialized && !variable.isDeclaration;
}

/** Makes everything but the entry points internal, and deletes what they do not reach. */
export const keepOnlyEntryPoints: RetargetPass = {
  name: "keepOnlyEntryPoints",
  run(module) {
    if (module.findVariable("llvm.global_ctors") ?? module.findVariable("llvm.global_dtors")) {
      throw new CompileError("device variables cannot have constructors or destructors that run when a module loads");
    }
    for (const name of ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"]) {
      module.findVariable(name)?.erase();
    }
    const { functions, variables } = module;
    const entryPoints = new Set<GlobalValue>([...functions.filter(isKernel), ...variables.filter(isHostVisible)]);
    for (const global of [...functions, ...variables]) global.dropComdat();
    for (const global of [...functions, ...variables, ...module.aliases]) {
      global.visibility = "default";
      if (global.isDeclaration || global.linkage === "private") continue;
      global.linkage = entryPoints.has(global) ? "external" : "internal";
    }
    runPipeline(module, "globaldce");
  },
};

/** Renames a global if PTX could not spell its name. */
function exportSymbol(global: GlobalValue): { name: string; symbol?: string } {
  const { name } = global;
  if (/^([A-Za-z]|_\w)\w*$/.test(name) && !reservedByPtx.includes(name)) return { name };
  global.name = `_x${name.replace(/\W/gu, (character) => `_${character.codePointAt(0)!.toString(16)}`)}`;
  return { name, symbol: global.name };
}

function exportVariable(module: IrModule, variable: Variable): VariableInfo {
  const initialValue = module.findVariable(variable.name + managedSuffix);
  const names = exportSymbol(variable);
  const size = module.sizeOf((initialValue ?? variable).valueType);
  if (!initialValue) {
    return { ...names, size, kind: variable.type.addressSpace === addressSpaces.constant ? "constant" : "device" };
  }
  initialValue.name = `${variable.name}_managed`;
  // Clang reads the pointer with the value's alignment.
  variable.alignment = Math.max(8, initialValue.alignment);
  return { ...names, size, kind: "managed" };
}

/** Lists the entry points. A kernel's parameters are filled in later. */
export const exportEntryPoints: RetargetPass = {
  name: "exportEntryPoints",
  run(module, job) {
    const variables = module.variables.filter((each) => isHostVisible(each) && !each.name.endsWith(managedSuffix));
    job.variables.push(...variables.map((variable) => exportVariable(module, variable)));

    for (const kernel of module.functions.filter(isKernel)) {
      const bound = kernel.attributes().text("amdgpu-flat-work-group-size")?.split(",")[1];
      const maxThreadsPerBlock = Math.min(Number(bound ?? defaultMaxThreads), defaultMaxThreads);
      job.kernels.push({
        ...exportSymbol(kernel),
        params: [],
        argumentBytes: 0,
        staticSharedBytes: 0,
        maxThreadsPerBlock,
      });
      kernel.callingConvention = callingConventions.c;
    }
  },
};
