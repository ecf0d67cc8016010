import { type Builder, type Value } from "../llvm/index.ts";
import { loadField } from "./abi.ts";
import type { CpuKernel } from "./job.ts";

/** The argument buffer's own alignment. */
const bufferAlignment = 8;

/** Reads a kernel's arguments from the launch. An aggregate comes as the address of an aligned copy. */
export function loadArguments(builder: Builder, context: Value, { func, info }: CpuKernel): Value[] {
  const buffer = loadField(builder, context, "arguments");
  return func.params.map((param, index) => {
    const { offset, size } = info.params[index] ?? { offset: info.gridStateOffset!, size: 8 };
    const address = builder.offset(buffer, offset);
    const aggregate = func.attributes(index).type("byval");
    if (!aggregate)
      return builder.load(param.type, address, Math.min(bufferAlignment, offset & -offset || bufferAlignment));
    const alignment = func.attributes(index).number("align") ?? builder.module.alignmentOf(aggregate);
    if (alignment <= bufferAlignment) return address;
    const copy = builder.alloca(aggregate, alignment);
    builder.memcpy(copy, address, size);
    return copy;
  });
}
