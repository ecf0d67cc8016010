/** Metadata that is attached to a function or a variable. */
import { bindLlvm, Out, type Ref } from "./ffi.ts";
import type { GlobalValue } from "./globals.ts";

const c = bindLlvm({
  LLVMGlobalCopyAllMetadata: ["ref", "ref", "out"],
  LLVMValueMetadataEntriesGetKind: ["uint", "ref", "uint"],
  LLVMValueMetadataEntriesGetMetadata: ["ref", "ref", "uint"],
  LLVMDisposeValueMetadataEntries: ["void", "ref"],
  LLVMGlobalSetMetadata: ["void", "ref", "uint", "ref"],
});

/** The nodes, by their `metadataKind`. */
export function attachedMetadata(global: GlobalValue): Map<number, Ref> {
  const count = new Out();
  const entries = c.LLVMGlobalCopyAllMetadata(global.ref, count.cell);
  const nodes = new Map<number, Ref>();
  for (let index = 0; index < count.value; index++) {
    nodes.set(c.LLVMValueMetadataEntriesGetKind(entries, index), c.LLVMValueMetadataEntriesGetMetadata(entries, index));
  }
  c.LLVMDisposeValueMetadataEntries(entries);
  return nodes;
}

export function copyAttachedMetadata(from: GlobalValue, to: GlobalValue): void {
  for (const [kind, node] of attachedMetadata(from)) c.LLVMGlobalSetMetadata(to.ref, kind, node);
}
