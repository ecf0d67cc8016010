/** Host memory that devices can reach: pinned by the runtime, or registered by the program. */
import { hipHostMallocCoherent, hipHostMallocNonCoherent } from "../../api/generated/constants.ts";
import type { Address } from "../caller-memory.ts";
import { Place } from "../commands.ts";
import type { Context } from "../context.ts";
import type { Blocking } from "../engine.ts";
import { hex, HipError, invalidValue, requirePointer } from "../error.ts";
import { Allocation, allocationTable, requireAllocation, type AllocationOwner } from "./allocations.ts";
import { afterDeviceWork } from "./lifetime.ts";
import { allocateInto, hipFree } from "./malloc.ts";

export function hipHostMalloc(ctx: Context, ptr: Address, size: number, flags: number): Blocking {
  ctx.runtime.captures?.checkUnsafeCall(ctx);
  if (flags & hipHostMallocCoherent && flags & hipHostMallocNonCoherent) {
    ctx.memory.writeU64(ptr, 0);
    throw invalidValue("flags ask for memory that is both coherent and not");
  }
  return allocateInto(ctx, ptr, Place.pinned, size, flags);
}

export const hipExtHostAlloc = hipHostMalloc;
export const hipHostAlloc = hipHostMalloc;

export function hipMallocHost(ctx: Context, ptr: Address, size: number): Blocking {
  return hipHostMalloc(ctx, ptr, size, 0);
}

export const hipMemAllocHost = hipMallocHost;
export const hipHostFree = hipFree;
export const hipFreeHost = hipFree;

const registrar: AllocationOwner = { origin: "registered, so hipHostUnregister ends it" };
const allRegisterFlags = 0xf;

class Registration extends Allocation {
  deviceStart: Address = this.start;
}

/** The address by which a device reaches `address`, which lies in the allocation. */
export function addressOnDevice(allocation: Allocation, address: Address): Address {
  return allocation instanceof Registration ? allocation.deviceStart + (address - allocation.start) : address;
}

/** As on AMD's runtime, ranges may overlap. Each is unregistered on its own. */
export function* hipHostRegister(ctx: Context, hostPtr: Address, size: number, flags: number): Blocking {
  ctx.runtime.captures?.checkUnsafeCall(ctx);
  requirePointer(hostPtr, "hostPtr");
  if (size === 0) throw invalidValue("sizeBytes is 0");
  if (flags > allRegisterFlags) throw invalidValue(`flags ${hex(flags)} are not hipHostRegister's`);
  const table = allocationTable(ctx);
  if (table.owned.containing(hostPtr)?.place === Place.device) throw invalidValue(`${hex(hostPtr)} is device memory`);
  const mapped = yield* ctx.host.mappedBytes(hostPtr, size);
  if (mapped < size) throw invalidValue(`only ${mapped} of the ${size} bytes at ${hex(hostPtr)} are mapped`);

  const registration = new Registration(hostPtr, size, Place.pinned, ctx.device, registrar);
  registration.deviceStart = yield* ctx.engine.memory.pin(hostPtr, size);
  registration.flags = flags;
  registration.id = ++table.lastId;
  table.registered.add(registration);
}

export function hipHostUnregister(ctx: Context, hostPtr: Address): Blocking {
  ctx.runtime.captures?.checkUnsafeCall(ctx);
  requirePointer(hostPtr, "hostPtr");
  const { registered } = allocationTable(ctx);
  const registration = registered.startingAt(hostPtr);
  if (!registration)
    throw new HipError("hipErrorHostMemoryNotRegistered", `no registered range starts at ${hex(hostPtr)}`);
  registered.delete(registration);
  return afterDeviceWork(registration.device, () => ctx.engine.memory.unpin(hostPtr, registration.size));
}

export function hipHostGetDevicePointer(ctx: Context, devPtr: Address, hostPtr: Address, flags: number): void {
  requirePointer(devPtr, "devPtr");
  if (flags !== 0) throw invalidValue(`flags are ${flags}, not 0`);
  ctx.memory.writeU64(devPtr, addressOnDevice(requireAllocation(ctx, hostPtr, "hostPtr"), hostPtr));
}

export function hipHostGetFlags(ctx: Context, flagsPtr: Address, hostPtr: Address): void {
  requirePointer(flagsPtr, "flagsPtr");
  const allocation = requireAllocation(ctx, hostPtr, "hostPtr");
  if (allocation.place === Place.device || allocation instanceof Registration) {
    throw invalidValue(`${hex(hostPtr)} did not come from hipHostMalloc`);
  }
  ctx.memory.writeU32(flagsPtr, allocation.flags);
}
