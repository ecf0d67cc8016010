/**
 * Links in the parts of the device support code and of OCML that a module uses.
 *
 * The support code also implements intrinsics: a call to `llvm.a.b` goes to `__rosehip_llvm_a_b`
 * if there is one, except from that function itself.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../root.ts";
import { requireTool, tools } from "../../tools.ts";
import {
  Builder,
  constInt,
  IrModule,
  poisonOf,
  Type,
  type Func,
  type GlobalValue,
  type Instruction,
} from "../llvm/index.ts";
import type { RetargetOptions, RetargetPass } from "./job.ts";

class Library {
  private readonly bitcode: Buffer;
  private readonly names: ReadonlySet<string>;

  constructor(private readonly path: string) {
    this.bitcode = readFileSync(path);
    const contents = IrModule.parseLazily(this.bitcode, path);
    this.names = new Set(exportsOf(contents).map((global) => global.name));
    contents.dispose();
  }

  defines(name: string): boolean {
    return this.names.has(name);
  }

  /** Says whether the module needed anything. */
  linkInto(module: IrModule): boolean {
    const globals = [...module.functions, ...module.variables];
    if (!globals.some((global) => global.isDeclaration && this.defines(global.name))) return false;
    const contents = IrModule.parseLazily(this.bitcode, this.path);
    contents.triple = module.triple;
    contents.dataLayout = module.dataLayout;
    module.link(contents);
    return true;
  }
}

/** Both libraries define all that they export as `linkonce_odr`, so that only what is used gets linked. */
function exportsOf(library: IrModule): GlobalValue[] {
  return [...library.functions, ...library.variables].filter((global) => global.linkage === "linkonce_odr");
}

function implementationName(intrinsic: Func): string {
  return `__rosehip_${intrinsic.name.replaceAll(".", "_")}`;
}

/** `name` implements the scalar form of what `call` does to vectors. */
function callForEachElement(call: Instruction, name: string): void {
  const builder = new Builder().before(call);
  const paramTypes = call.args.map(({ type }) => type.scalar);
  const scalar = builder.module.declare(name, Type.function(call.type.scalar, paramTypes));
  let result = poisonOf(call.type);
  for (let index = 0; index < call.type.length; index++) {
    const args = call.args.map((arg) => (arg.type.kind === "vector" ? builder.extractElement(arg, index) : arg));
    result = builder.insertElement(result, builder.call(scalar, args), index);
  }
  call.replaceWith(result);
}

function redirectIntrinsics(module: IrModule, support: Library): void {
  for (const intrinsic of module.functions.filter((func) => func.intrinsic)) {
    const fullName = implementationName(intrinsic);
    const name = fullName.replace(/_v\d+(?=[fi]\d)/g, "_");
    if (!support.defines(name)) continue;
    for (const call of intrinsic.calls) {
      if (name !== fullName) callForEachElement(call, name);
      else if (call.block.parent.name !== name)
        call.setOperand(call.operandCount - 1, module.declare(name, intrinsic.valueType));
    }
  }
}

/** An intrinsic's caller does not extend narrow arguments, so its implementation must not count on that. */
function forgetExtension(func: Func): void {
  func.params.forEach((_, index) => func.attributes(index).remove("zeroext", "signext"));
}

function foldWaveSize(module: IrModule, waveSize: number): void {
  for (const name of ["__rosehip_wave_size", "llvm.amdgcn.wavefrontsize"]) {
    for (const call of module.findFunction(name)?.calls ?? []) call.replaceWith(constInt(call.type, waveSize));
  }
}

/** OCML reads its settings from constants that its user defines. */
function configureOcml(module: IrModule, options: RetargetOptions): void {
  const settings = {
    __oclc_unsafe_math_opt: Number(options.unsafeMath ?? false),
    __oclc_finite_only_opt: Number(options.finiteMath ?? false),
    __oclc_daz_opt: 0,
    __oclc_correctly_rounded_sqrt32: 1,
    __oclc_ISA_version: 10300, // Any with a fast fused multiply-add.
  };
  for (const [name, value] of Object.entries(settings)) {
    const setting = module.findVariable(name);
    if (setting?.isDeclaration) setting.initializer = constInt(setting.valueType, value);
  }
}

let libraries: { support: Library; ocml: Library } | undefined;

export const linkLibraries: RetargetPass = {
  name: "linkLibraries",
  run(module, { options }) {
    const { support, ocml } = (libraries ??= {
      support: new Library(join(root, "lib/rosehip/device.bc")),
      ocml: new Library(requireTool(tools.ocml)),
    });
    // Each library calls the other, and the support code has the first say.
    do redirectIntrinsics(module, support);
    while (support.linkInto(module) || ocml.linkInto(module));

    module.definedFunctions.filter((func) => func.name.startsWith("__rosehip_llvm_")).forEach(forgetExtension);
    foldWaveSize(module, options.waveSize);
    configureOcml(module, options);
  },
};
