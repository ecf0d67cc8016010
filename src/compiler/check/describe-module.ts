/** Comes last. Exports what the checker needs of a module, and makes each hook a call through its table. */
import type { CpuJob } from "../cpu/job.ts";
import { slackBytes } from "../cpu/vector/memory/runs.ts";
import {
  Builder,
  constArray,
  constInt,
  constPointerCast,
  constStruct,
  type IrModule,
  type Pass,
  Type,
  types,
  type Value,
} from "../llvm/index.ts";
import { abiVersion, CheckData, hooks, moduleSymbol, ownPrefix } from "./abi.ts";
import { variableName } from "./bounds.ts";

const hooksOffset = 24;

export const describeModule: Pass<CpuJob> = {
  name: "check-describe-module",
  run(module) {
    const data = new CheckData(module);
    const variables = describeVariables(module, data);
    const row = Type.struct([types.ptr, types.i64, types.ptr, types.i64]);
    const nothing = addEmptyFunction(module);
    const fields = constStruct([
      constInt(types.i32, abiVersion),
      constInt(types.i32, variables.length),
      data.add("variables", constArray(row, variables)),
      constInt(types.i64, slackBytes),
      ...hooks.map(() => nothing),
    ]);
    const descriptor = module.addVariable(moduleSymbol, fields.type);
    descriptor.initializer = fields;

    const builder = new Builder();
    hooks.forEach((hook, index) => {
      for (const call of module.findFunction(ownPrefix + hook)?.calls ?? []) {
        const target = builder.before(call).load(types.ptr, builder.offset(descriptor, hooksOffset + 8 * index));
        call.setOperand(call.operandCount - 1, target);
      }
    });
  },
};

function describeVariables(module: IrModule, data: CheckData): Value[] {
  return module.variables
    .filter((variable) => !variable.isDeclaration && !/^(rosehip|llvm)\./.test(variable.name))
    .filter((variable) => module.sizeOf(variable.valueType) > 0)
    .map((variable) =>
      constStruct([
        constPointerCast(variable, types.ptr),
        constInt(types.i64, module.sizeOf(variable.valueType)),
        data.string(variableName(variable)),
        constInt(types.i64, Number(variable.isReadOnly)),
      ]),
    );
}

function addEmptyFunction(module: IrModule): Value {
  const func = module.addFunction(`${ownPrefix}nothing`, Type.function(types.void, []));
  func.linkage = "internal";
  new Builder().atEnd(func.addBlock()).return();
  return func;
}
