/** Copies of linear and pitched memory. */
import { api } from "../schema.ts";

export default {
  hipMemcpy: api("4.2", "Copies bytes.", [
    "void* dst", "const void* src", "size_t sizeBytes", "hipMemcpyKind kind",
  ], { perThread: "5.2" }),
  hipMemcpyAsync: api("4.2", "Queues a copy of bytes.", [
    "void* dst", "const void* src", "size_t sizeBytes", "hipMemcpyKind kind", "hipStream_t stream = 0",
  ], { perThread: "5.2" }),
  hipMemcpyWithStream: api("4.2", "Copies bytes in a stream and waits.", [
    "void* dst", "const void* src", "size_t sizeBytes", "hipMemcpyKind kind", "hipStream_t stream",
  ]),
  hipMemcpyHtoD: api("4.2", "Copies from host to device.", ["hipDeviceptr_t dst", "void* src", "size_t sizeBytes"]),
  hipMemcpyHtoDAsync: api("4.2", "Queues a copy from host to device.", [
    "hipDeviceptr_t dst", "void* src", "size_t sizeBytes", "hipStream_t stream",
  ]),
  hipMemcpyDtoH: api("4.2", "Copies from device to host.", ["void* dst", "hipDeviceptr_t src", "size_t sizeBytes"]),
  hipMemcpyDtoHAsync: api("4.2", "Queues a copy from device to host.", [
    "void* dst", "hipDeviceptr_t src", "size_t sizeBytes", "hipStream_t stream",
  ]),
  hipMemcpyDtoD: api("4.2", "Copies within device memory.", [
    "hipDeviceptr_t dst", "hipDeviceptr_t src", "size_t sizeBytes",
  ]),
  hipMemcpyDtoDAsync: api("4.2", "Queues a copy within device memory.", [
    "hipDeviceptr_t dst", "hipDeviceptr_t src", "size_t sizeBytes", "hipStream_t stream",
  ]),
  hipMemcpyPeer: api("4.2", "Copies between two devices.", [
    "void* dst", "int dstDeviceId", "const void* src", "int srcDeviceId", "size_t sizeBytes",
  ]),
  hipMemcpyPeerAsync: api("4.2", "Queues a copy between two devices.", [
    "void* dst", "int dstDeviceId", "const void* src", "int srcDevice", "size_t sizeBytes", "hipStream_t stream = 0",
  ]),
  hipMemcpyToSymbol: api("4.2", "Copies into a device variable.", [
    "const void* symbol", "const void* src", "size_t sizeBytes", "size_t offset = 0",
    "hipMemcpyKind kind = hipMemcpyHostToDevice",
  ], { perThread: "5.2" }),
  hipMemcpyToSymbolAsync: api("4.2", "Queues a copy into a device variable.", [
    "const void* symbol", "const void* src", "size_t sizeBytes", "size_t offset", "hipMemcpyKind kind",
    "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
  hipMemcpyFromSymbol: api("4.2", "Copies out of a device variable.", [
    "void* dst", "const void* symbol", "size_t sizeBytes", "size_t offset = 0",
    "hipMemcpyKind kind = hipMemcpyDeviceToHost",
  ], { perThread: "5.2" }),
  hipMemcpyFromSymbolAsync: api("4.2", "Queues a copy out of a device variable.", [
    "void* dst", "const void* symbol", "size_t sizeBytes", "size_t offset", "hipMemcpyKind kind",
    "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
  hipMemcpy2D: api("4.2", "Copies rows.", [
    "void* dst", "size_t dpitch", "const void* src", "size_t spitch", "size_t width", "size_t height",
    "hipMemcpyKind kind",
  ], { perThread: "5.2" }),
  hipMemcpy2DAsync: api("4.2", "Queues a copy of rows.", [
    "void* dst", "size_t dpitch", "const void* src", "size_t spitch", "size_t width", "size_t height",
    "hipMemcpyKind kind", "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
  hipMemcpyParam2D: api("4.2", "Copies rows, driver style.", ["in const hip_Memcpy2D* pCopy"]),
  hipMemcpyParam2DAsync: api("4.2", "Queues a copy of rows, driver style.", [
    "in const hip_Memcpy2D* pCopy", "hipStream_t stream = 0",
  ]),
  hipDrvMemcpy2DUnaligned: api("4.3", "Copies rows of any pitch, driver style.", ["in const hip_Memcpy2D* pCopy"]),
  hipMemcpy3D: api("4.2", "Copies a box.", ["in const hipMemcpy3DParms* p"], { perThread: "5.2" }),
  hipMemcpy3DAsync: api("4.2", "Queues a copy of a box.", [
    "in const hipMemcpy3DParms* p", "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
  hipDrvMemcpy3D: api("4.2", "Copies a box, driver style.", ["in const HIP_MEMCPY3D* pCopy"]),
  hipDrvMemcpy3DAsync: api("4.2", "Queues a copy of a box, driver style.", [
    "in const HIP_MEMCPY3D* pCopy", "hipStream_t stream",
  ]),
};
