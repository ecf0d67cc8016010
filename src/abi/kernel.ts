/**
 * What compiled CPU code and the CPU engine expect of each other. It gives native/generated/kernel_abi.h.
 * Stored executables depend on these layouts, so fields are only ever appended.
 */
import { arrayOf, bool, enumeration, flags, func, i32, pointerTo, struct, u32, u64 } from "./schema.ts";

const text = pointerTo("const char");
const address = pointerTo("const void");
const dim3 = arrayOf(u32, 3);

/** An x86-64 microarchitecture level. */
export const isa = enumeration("Isa", { baseline: 1, avx2: 3, avx512: 4 });

/**
 * While kernel code runs, the word at %gs:0 points at the running Context. Device functions find it there, so a module
 * imports nothing from the runtime and needs no thread-local storage.
 */
export const context = struct("Context", {
  services: pointerTo("const Services"),
  /** The kernel's argument buffer. It may be only 8-byte aligned. */
  arguments: pointerTo("const std::byte"),
  /** `sharedAreaBytes`, page aligned, private to the running block or chunk. */
  shared: pointerTo("std::byte"),
  gridDim: dim3,
  blockDim: dim3,
  /** The engine sets this in scalar mode. Vector code only writes it, so that a fault can name its block. */
  blockId: dim3,
  /** The engine sets these two in scalar mode. Vector code does not read them. */
  threadId: dim3,
  lane: u32,
  computeUnit: u32,
  /** The kernel's `sharedBytes`. */
  dynamicSharedOffset: u32,
  dynamicSharedBytes: u32,
  /**
   * No allocation, pinned range or reservation has been larger. Vector code relies on it to rule out a 32-bit index
   * that wraps between two lanes, which would put them gigabytes apart.
   */
  largestAllocation: u64,
  /** Scalar code may have a quicker copy for it. */
  supportedIsa: isa,
  /** For code of a late build: its LateKernel's. */
  imports: pointerTo("const void* const"),
  /** For checked code: see check.ts. Null until the checker sets it. */
  shortcuts: pointerTo("const void"),
});

export const services = struct("Services", {
  /** Scalar mode only. Waits for the block's other live threads, and counts the true predicates. */
  barrier: func({ predicate: u32 }, u32),

  // Scalar mode only. A lane that calls one of these three waits until no lane of its warp can run. The lanes that
  // wait at the lowest `site` then go on together. The compiler numbers sites so that this is the order of a warp in
  // lockstep. Lanes at a block barrier take no part.
  /** Gives the lanes that go on together. */
  converge: func({ site: u32 }, u64),
  ballot: func({ site: u32, predicate: u32 }, u64),
  /** Gives zero from an absent lane. */
  shuffle: func({ site: u32, value: u32, sourceLane: u32 }, u32),

  /**
   * The caller polls memory or the clock. In scalar mode the block's other fibers run. In either mode, what the caller
   * may wait for (another block, queue or the host) must come to run too.
   */
  yield: func({}),

  clock: func({}, u64),
  wallClock: func({}, u64),
  print: func({ format: text, arguments: pointerTo("const std::byte") }, i32),
  allocate: func({ bytes: u64 }, pointerTo("void")),
  release: func({ address: pointerTo("void") }),
  isPrivate: func({ address }, u32),
  /** These two end the launch with an error, and do not return. */
  trap: func({}),
  assertFail: func({ condition: text, file: text, line: u32, function: text }),
  /** Nonzero only if one address lies in a live allocation and the other outside it. */
  areSeparate: func({ first: address, second: address }, u32),
  /** Scalar mode only. As `converge`, where the program asked for no meeting but counts on its wave being in step. */
  meet: func({ site: u32 }),
  /** Scalar mode only. Counts recursive calls up and down. The sites of deeper lanes come before all others. */
  nest: func({ change: i32 }),
  /**
   * Scalar mode only. The address that the thread will write once it has waited, or null, and the one that it polls.
   * A lane that another lane of its warp waits for in this way does not wait for it in turn.
   */
  promise: func({ address }),
  watch: func({ address }),
  /** Scalar mode only. The lanes of this warp that wait at a site stay there until the block has passed a barrier. */
  hold: func({}),
  /** For a profile. These lanes are at the site, and an access has an address for each lane of the wave. */
  observeWave: func({ site: pointerTo("const ProfileSite"), addresses: pointerTo("const uintptr_t"), lanes: u64 }),
  /** Scalar mode only. The same, from each of the lanes that have just gone on together. */
  observeLane: func({ site: pointerTo("const ProfileSite"), address, lanes: u64 }),
});

/** A place that `rosehip profile` counts, with the rules of the GPU model that it was built for. */
export const profileSite = struct("ProfileSite", {
  /** The JSON of src/api/profile-site.ts. */
  description: text,
  /** The masks of the lanes that shared memory serves together. */
  phases: pointerTo("const uint64_t"),
  phaseCount: u32,
  /** Of each lane's access. Zero where the site stands for running its lines. */
  bytes: u32,
  isAtomic: u32,
  /** The compiler cannot tell which memory each lane accesses, and it may be private. */
  mayBeAnywhere: u32,
  // These three are powers of two.
  cacheLineBytes: u32,
  banks: u32,
  bankBytes: u32,
});

export const kernelFlags = flags("KernelFlags", {
  /** `runThread` may call barrier, converge, ballot, shuffle or yield, so it needs fibers. */
  suspends: 1,
  /** A block may wait for another, so blocks are claimed one at a time, in order. */
  polls: 2,
  /** The kernel runs with FTZ and DAZ set in MXCSR. */
  flushesSubnormals: 4,
  /** `runThread` goes on from the first thread of a row of the block to its last. */
  runsRows: 8,
  /** It was built for debuggers, so its late code runs only while there is none. */
  isUnoptimised: 16,
});

/** A module exports one for each kernel, under `kernelPrefix` followed by the kernel's symbol. */
export const kernel = struct("Kernel", {
  /** Scalar mode: runs the one thread that the context names. It needs only baseline x86-64. */
  runThread: func({ context: pointerTo("Context") }),
  /**
   * Vector mode, or null: runs `count` whole blocks from linear block `first` (x fastest). If no variant suits the
   * launch it runs nothing and gives false, and the blocks need scalar mode.
   */
  runBlocks: func({ context: pointerTo("Context"), first: u64, count: u64 }, bool),
  /** What `runBlocks` needs. */
  isa,
  flags: kernelFlags,
  waveSize: u32,
  /** Static shared memory takes the start of the context's `shared`. */
  sharedBytes: u32,
  /** `runBlocks` is faster when given this many blocks or more at once, of `usualBlockSize` threads. */
  chunkHint: u32,
});

/**
 * A module exports one, under `latePrefix` and the kernel's symbol, for each kernel whose vector code is left until a
 * launch needs it. That is then a module of its own, whose Kernel has no `runThread`.
 */
export const lateKernel = struct("LateKernel", {
  /** `lateVersion`, for the form of the bitcode and the notes. */
  version: u32,
  /** What a build will cost, roughly. */
  buildMilliseconds: u32,
  bitcode: text,
  bitcodeBytes: u64,
  notes: text,
  /** Of the bitcode and the notes, in hexadecimal. */
  digest: text,
  /** The addresses of the module's variables and functions that the bitcode uses. */
  imports: pointerTo("const void* const"),
});

export const constants = {
  kernelPrefix: "rosehip.kernel.",
  latePrefix: "rosehip.late.",
  lateVersion: 1,
  usualBlockSize: 256,
  /** A module exports this if it is built for `rosehip profile`. */
  profiledSymbol: "rosehip.profiled",
  /** Vector code keeps the shared memory of several blocks here at once. */
  sharedAreaBytes: 1 << 20,
  /** Vector code keeps the private memory and registers of whole blocks on its stack. */
  vectorStackBytes: 64 << 20,
};
