/** Streams, and what they do besides kernels and copies. */
import { api } from "../schema.ts";

export default {
  hipStreamCreate: api("4.2", "Creates a stream that is ordered with the null stream.", ["out hipStream_t* stream"]),
  hipStreamCreateWithFlags: api("4.2", "Creates a blocking or non-blocking stream.", [
    "out hipStream_t* stream", "unsigned flags",
  ]),
  hipStreamCreateWithPriority: api("4.2", "Creates a stream with a priority.", [
    "out hipStream_t* stream", "unsigned flags", "int priority",
  ]),
  hipExtStreamCreateWithCUMask: api("4.2", "Creates a stream that is confined to some compute units.", [
    "out hipStream_t* stream", "uint32_t cuMaskSize", "const uint32_t* cuMask",
  ]),
  hipStreamDestroy: api("4.2", "Destroys a stream, whose queued work still runs.", ["hipStream_t stream"]),
  hipStreamQuery: api("4.2", "Tells whether a stream is idle.", ["hipStream_t stream"], { perThread: "5.2" }),
  hipStreamSynchronize: api("4.2", "Waits until a stream is idle.", ["hipStream_t stream"], { perThread: "5.2" }),
  hipStreamWaitEvent: api("4.2", "Holds a stream's later work until an event is reached.", [
    "hipStream_t stream", "hipEvent_t event", "unsigned flags = 0",
  ], { perThread: "5.2" }),
  hipStreamGetFlags: api("4.2", "Gives a stream's flags.", [
    "hipStream_t stream", "out unsigned* flags",
  ], { perThread: "5.2" }),
  hipStreamGetPriority: api("4.2", "Gives a stream's priority.", [
    "hipStream_t stream", "out int* priority",
  ], { perThread: "5.2" }),
  hipStreamGetDevice: api("4.2", "Gives a stream's device.", ["hipStream_t stream", "out hipDevice_t* device"]),
  hipGetStreamDeviceId: api("4.2", "Returns a stream's device, or -1.", ["hipStream_t stream"], { returns: "int" }),
  hipExtStreamGetCUMask: api("4.2", "Gives the compute units that a stream may use.", [
    "hipStream_t stream", "uint32_t cuMaskSize", "uint32_t* cuMask",
  ]),
  hipDeviceGetStreamPriorityRange: api("4.2", "Gives the lowest and highest stream priority.", [
    "out int* leastPriority", "out int* greatestPriority",
  ]),
  hipStreamAddCallback: api("4.2", "Queues a host function that is told the stream and its status.", [
    "hipStream_t stream", "hipStreamCallback_t callback", "void* userData", "unsigned flags",
  ], { perThread: "5.3" }),
  hipLaunchHostFunc: api("5.3", "Queues a host function.", [
    "hipStream_t stream", "hipHostFn_t fn", "void* userData",
  ], { perThread: "5.3" }),
  hipStreamWaitValue32: api("4.4", "Holds a stream until a 32-bit word meets a condition.", [
    "hipStream_t stream", "void* ptr", "uint32_t value", "unsigned flags", "uint32_t mask = 0xFFFFFFFF",
  ]),
  hipStreamWaitValue64: api("4.4", "Holds a stream until a 64-bit word meets a condition.", [
    "hipStream_t stream", "void* ptr", "uint64_t value", "unsigned flags", "uint64_t mask = 0xFFFFFFFFFFFFFFFF",
  ]),
  hipStreamWriteValue32: api("4.4", "Queues a store of a 32-bit word.", [
    "hipStream_t stream", "void* ptr", "uint32_t value", "unsigned flags",
  ]),
  hipStreamWriteValue64: api("4.4", "Queues a store of a 64-bit word.", [
    "hipStream_t stream", "void* ptr", "uint64_t value", "unsigned flags",
  ]),
  hipStreamBatchMemOp: api("6.3", "Queues several waits on words and stores of words.", [
    "hipStream_t stream", "unsigned count", "hipStreamBatchMemOpParams* paramArray", "unsigned flags",
  ]),
};
