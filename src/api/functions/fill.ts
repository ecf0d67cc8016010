/** Fills. */
import { api } from "../schema.ts";

export default {
  hipMemset: api("4.2", "Fills bytes.", ["void* dst", "int value", "size_t sizeBytes"], { perThread: "5.2" }),
  hipMemsetAsync: api("4.2", "Queues a fill of bytes.", [
    "void* dst", "int value", "size_t sizeBytes", "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
  hipMemsetD8: api("4.2", "Fills bytes, driver style.", ["hipDeviceptr_t dest", "unsigned char value", "size_t count"]),
  hipMemsetD8Async: api("4.2", "Queues a fill of bytes, driver style.", [
    "hipDeviceptr_t dest", "unsigned char value", "size_t count", "hipStream_t stream = 0",
  ]),
  hipMemsetD16: api("4.2", "Fills 16-bit words.", ["hipDeviceptr_t dest", "unsigned short value", "size_t count"]),
  hipMemsetD16Async: api("4.2", "Queues a fill of 16-bit words.", [
    "hipDeviceptr_t dest", "unsigned short value", "size_t count", "hipStream_t stream = 0",
  ]),
  hipMemsetD32: api("4.2", "Fills 32-bit words.", ["hipDeviceptr_t dest", "int value", "size_t count"]),
  hipMemsetD32Async: api("4.2", "Queues a fill of 32-bit words.", [
    "hipDeviceptr_t dst", "int value", "size_t count", "hipStream_t stream = 0",
  ]),
  hipMemset2D: api("4.2", "Fills rows.", [
    "void* dst", "size_t pitch", "int value", "size_t width", "size_t height",
  ], { perThread: "5.2" }),
  hipMemset2DAsync: api("4.2", "Queues a fill of rows.", [
    "void* dst", "size_t pitch", "int value", "size_t width", "size_t height", "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
  hipMemset3D: api("4.2", "Fills a box.", [
    "hipPitchedPtr pitchedDevPtr", "int value", "hipExtent extent",
  ], { perThread: "5.2" }),
  hipMemset3DAsync: api("4.2", "Queues a fill of a box.", [
    "hipPitchedPtr pitchedDevPtr", "int value", "hipExtent extent", "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
};
