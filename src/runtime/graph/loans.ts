import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";

/**
 * Memory that the program is given pointers into. Programs hand such pointers back after the call
 * that strictly ends their life, so nothing is freed before its owner is, and a size is reused.
 */
export class Loans {
  private readonly bySize = new Map<number, Address>();

  lend(ctx: Context, size: number): Address {
    const rounded = 2 ** Math.ceil(Math.log2(Math.max(size, 64)));
    const address = this.bySize.get(rounded) ?? ctx.memory.allocate(rounded);
    this.bySize.set(rounded, address);
    return address;
  }

  recall(ctx: Context): void {
    for (const address of this.bySize.values()) ctx.memory.release(address);
    this.bySize.clear();
  }
}
