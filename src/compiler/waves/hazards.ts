/**
 * Finds where code can tell that a wave's lanes run in step, and marks each such place with a call of the primitive
 * `meet`. There, no lane may go on until every other has done all that comes earlier. See docs/waves.md.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import { Flow } from "../analysis/flow.ts";
import { longestUnrolledCopy } from "../analysis/memory-spaces.ts";
import { type Block, Builder, type Func, type Instruction, type IrModule, Type, types } from "../llvm/index.ts";
import { callPrimitive, isBarrier, primitiveOf } from "../primitive-calls.ts";
import { type Effects, EffectTable } from "./effects.ts";

export const meet = "meet";

export function isMeeting(instruction: Instruction): boolean {
  return primitiveOf(instruction) === meet;
}

/** Wants code as it will run: a GPU's compiler also moves and merges a thread's plain accesses. */
export function markHazards(module: IrModule, kernels: readonly Func[]): void {
  const calls = new CallGraph(module, kernels);
  const table = new EffectTable(module, calls);
  const sites = calls.bottomUp.flatMap((func) => (table.ofFunction(func) === 0n ? [] : findSites(func, table)));
  const builder = new Builder();
  for (const site of sites.reverse()) callPrimitive(builder.before(site()), meet);
}

/** Gives the instruction before which the lanes meet. It may change the code from there on. */
type Site = () => Instruction;

interface Event {
  readonly instruction: Instruction;
  /** None for a barrier of the wave or of the block. */
  readonly effects: readonly Effects[];
}

function findSites(func: Func, table: EffectTable): Site[] {
  const flow = new Flow(func);
  const order = flow.lockstepOrder();
  const events = new Map(order.map((block) => [block, eventsIn(block, table)]));
  const sinceBarrier = findEffectsSinceBarrier(flow, order, events);
  const sites: Site[] = [];
  // What some lane may still have to do, when another comes here.
  let open = 0n;
  order.forEach((block, position) => {
    // Lanes that come by another way, or out of a loop, were not at the last meeting.
    const [from, ...others] = flow.predecessors(block);
    const followsOn = from && others.length === 0 && from === order[position - 1];
    if (!followsOn || flow.scopeOf(from) !== flow.scopeOf(block)) open = sinceBarrier.get(block)!;
    events.get(block)!.forEach(({ instruction, effects }, index, all) => {
      // As early as may be, which keeps an access beside whatever prepares it.
      const ahead: Site = () => all[index - 1]?.instruction.next ?? block.firstAfterPhis!;
      if (effects.length === 0) open = 0n;
      effects.forEach((effect, step) => {
        if (table.conflict(open, effect)) {
          sites.push(step === 0 ? ahead : () => stageCopy(instruction));
          open = 0n;
        }
        if (instruction.opcode !== "fence") open |= effect;
      });
    });
  });
  return sites;
}

function eventsIn(block: Block, table: EffectTable): Event[] {
  return block.instructions.flatMap((instruction) => {
    const effects = table.of(instruction);
    const primitive = primitiveOf(instruction);
    return effects.length > 0 || isBarrier(primitive) || primitive === "warp_barrier" ? [{ instruction, effects }] : [];
  });
}

/** For the start of each block. The other side of a branch counts too, if a wave runs it first. */
function findEffectsSinceBarrier(
  flow: Flow,
  order: readonly Block[],
  events: ReadonlyMap<Block, readonly Event[]>,
): Map<Block, Effects> {
  const [atStart, atEnd] = [new Map<Block, Effects>(), new Map<Block, Effects>()];
  const after = (before: Effects, { instruction, effects }: Event): Effects =>
    isBarrier(primitiveOf(instruction)) ? 0n : effects.reduce((all, effect) => all | effect, before);
  for (let changed = true; changed;) {
    changed = false;
    order.forEach((block, position) => {
      const earlier = [...flow.predecessors(block), order[position - 1]];
      const effects = earlier.reduce((all, other) => all | (atEnd.get(other) ?? 0n), 0n);
      if (atStart.get(block) === effects) return;
      changed = true;
      atStart.set(block, effects);
      atEnd.set(block, events.get(block)!.reduce(after, effects));
    });
  }
  return atStart;
}

/** Makes a copy go by way of the thread's own memory, and gives its second half. */
function stageCopy(copy: Instruction): Instruction {
  const bytes = Number(copy.operand(2).integer ?? Infinity);
  // No program can count on a loop's reads coming first.
  if (bytes > longestUnrolledCopy) return copy;
  const staged = new Builder().before(copy.block.parent.entry.first!).alloca(Type.array(types.i8, bytes), 16);
  const builder = new Builder().before(copy);
  builder.memcpy(staged, copy.operand(1), bytes);
  const write = builder.memcpy(copy.operand(0), staged, bytes);
  copy.erase();
  return write;
}
