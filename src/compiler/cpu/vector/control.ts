/** Structured control flow for generated code. Each helper leaves the builder after its construct. */
import { type Builder, constInt, type Instruction, type Operand, type Type, Value } from "../../llvm/index.ts";

/** Runs the body of the first arm whose test holds, or else `otherwise`. Tests are built only where they are reached. */
export function choose(builder: Builder, arms: readonly [test: () => Value, body: () => void][], otherwise?: () => void): void {
  const func = builder.block.parent;
  const after = func.addBlock();
  for (const [test, body] of arms) {
    const [taken, passed] = [func.addBlock(), func.addBlock()];
    builder.branch(test(), taken, passed);
    builder.atEnd(taken);
    body();
    builder.jump(after);
    builder.atEnd(passed);
  }
  otherwise?.();
  builder.jump(after);
  builder.atEnd(after);
}

export function when(builder: Builder, condition: Value, body: () => void): void {
  choose(builder, [[() => condition, body]]);
}

/** Computes only the alternative that the condition picks. */
export function either(builder: Builder, condition: Value, whenTrue: () => Value, whenFalse: () => Value): Value {
  const results: [Value, Instruction["block"]][] = [];
  const compute = (make: () => Value) => (): void => {
    const value = make();
    results.push([value, builder.block]);
  };
  choose(builder, [[() => condition, compute(whenTrue)]], compute(whenFalse));
  const phi = builder.phi(results[0][0].type);
  for (const [value, block] of results) phi.addIncoming(value, block);
  return phi;
}

/** Repeats `body`, which gives the next state and whether to go on. */
export function repeat(builder: Builder, start: Value, body: (state: Value) => [next: Value, goesOn: Value]): void {
  const before = builder.block;
  const [head, after] = [before.parent.addBlock(), before.parent.addBlock()];
  builder.jump(head);
  const state = builder.atEnd(head).phi(start.type);
  const [next, goesOn] = body(state);
  state.addIncoming(start, before);
  state.addIncoming(next, builder.block);
  builder.branch(goesOn, head, after);
  builder.atEnd(after);
}

/** Counts from zero to below `end`, which must be positive. */
export function countUp(builder: Builder, type: Type, end: Operand, step: Operand, body: (index: Value) => void): void {
  repeat(builder, constInt(type, 0), (index) => {
    body(index);
    const next = builder.add(index, step);
    return [next, builder.icmp("ult", next, end instanceof Value ? end : constInt(type, end))];
  });
}
