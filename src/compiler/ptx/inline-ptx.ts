import { inlineAsm, Type, types, type Builder, type Instruction, type Value } from "../llvm/index.ts";

function registerClass(type: Type): string {
  if (type.kind === "float") return "f";
  if (type.kind === "double") return "d";
  return { 16: "h", 32: "r", 64: "l" }[type.bits]!;
}

/** Runs `text`, in which $0, $1 and so on are the results and then the inputs. All are integers or floats. */
export function inlinePtx(
  builder: Builder,
  text: string,
  results: readonly Type[],
  inputs: readonly Value[],
): Instruction {
  const inputTypes = inputs.map((input) => input.type);
  const constraints = [
    ...results.map((type) => `=${registerClass(type)}`),
    ...inputTypes.map(registerClass),
    "~{memory}",
  ];
  const type = Type.function(results.length > 1 ? Type.struct(results) : (results[0] ?? types.void), inputTypes);
  const call = builder.callValue(type, inlineAsm(type, text, constraints.join(), true), inputs);
  call.attributes().add("nounwind");
  return call;
}
