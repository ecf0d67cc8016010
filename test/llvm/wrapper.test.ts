import { expect, test } from "vitest";
import {
  Builder, cloneFunction, expandConstantUsers, IrModule, metadataItems, runPipeline, selfNamingNode, splitBlockAt,
  TargetMachine, types,
} from "../../src/compiler/llvm/index.ts";

const source = `
  @tile = addrspace(3) global [8 x i32] undef
  define i32 @count(ptr noalias %p, i32 %n) "target-cpu"="gfx1030" {
  entry:
    %first = load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 4)
    br label %loop
  loop:
    %i = phi i32 [ %first, %entry ], [ %next, %loop ]
    %old = atomicrmw fadd ptr %p, float 1.0 syncscope("agent") acquire
    %next = add nsw i32 %i, -3
    %more = icmp slt i32 %next, %n
    br i1 %more, label %loop, label %done
  done:
    ret i32 %next
  }`;

test("reads instructions and attributes", () => {
  const func = IrModule.parse(source).findFunction("count")!;
  const [phi, atomic, add, compare] = func.blocks[1].instructions;
  expect(phi.incoming.map(({ block }) => block.name)).toEqual(["entry", "loop"]);
  expect([atomic.atomicOperation, atomic.ordering, atomic.syncScope]).toEqual(["fadd", "acquire", "agent"]);
  expect([add.opcode, add.noSignedWrap, add.operand(1).integer]).toEqual(["add", true, -3n]);
  expect(compare.intPredicate).toBe("slt");
  expect(func.attributes().text("target-cpu")).toBe("gfx1030");
  expect(func.attributes(0).has("noalias")).toBe(true);
});

test("edits leave valid IR that compiles", () => {
  const module = IrModule.parse(source);
  const func = module.findFunction("count")!;
  const tile = module.findVariable("tile")!;
  func.attributes().remove("target-cpu");
  expandConstantUsers(tile);
  expect(func.entry.instructions.map(({ opcode }) => opcode)).toEqual(["addrspacecast", "getelementptr", "load", "br"]);

  const loop = func.blocks[1];
  const tail = splitBlockAt(loop.instructions[2]);
  const builder = new Builder().atEnd(loop);
  expect(builder.intrinsic("llvm.ctpop", [types.i32], [7]).callee!.intrinsic).toBe("llvm.ctpop");
  builder.jump(tail);
  const properties = selfNamingNode(["hint"]);
  expect(metadataItems(properties)[0]).toBe(properties);
  cloneFunction(func, "copy");
  expect(module.findFault()).toBeUndefined();

  const machine = new TargetMachine("x86_64-unknown-linux-gnu", "x86-64", "", 2);
  machine.adopt(module);
  runPipeline(module, "default<O2>", { machine });
  expect(machine.emit(module, "assembly").toString()).toContain("cmpxchg");
});

test("names the fault in bad IR", () => {
  expect(() => IrModule.parse("define nonsense", "bad.ll")).toThrow(/bad\.ll:1/);
});
