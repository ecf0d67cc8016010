/** Sharing resources with OpenGL, Vulkan and Direct3D. */
import { api } from "../schema.ts";

export default {
  hipImportExternalMemory: api("4.3", "Opens another API's memory.", [
    "out hipExternalMemory_t* extMem_out", "in const hipExternalMemoryHandleDesc* memHandleDesc",
  ]),
  hipDestroyExternalMemory: api("4.3", "Closes another API's memory.", ["hipExternalMemory_t extMem"]),
  hipExternalMemoryGetMappedBuffer: api("4.3", "Maps external memory as bytes.", [
    "out void** devPtr", "hipExternalMemory_t extMem", "in const hipExternalMemoryBufferDesc* bufferDesc",
  ]),
  hipExternalMemoryGetMappedMipmappedArray: api("6.3", "Maps external memory as a pyramid of arrays.", [
    "out hipMipmappedArray_t* mipmap", "hipExternalMemory_t extMem",
    "in const hipExternalMemoryMipmappedArrayDesc* mipmapDesc",
  ]),
  hipImportExternalSemaphore: api("4.3", "Opens another API's semaphore.", [
    "out hipExternalSemaphore_t* extSem_out", "in const hipExternalSemaphoreHandleDesc* semHandleDesc",
  ]),
  hipDestroyExternalSemaphore: api("4.3", "Closes another API's semaphore.", ["hipExternalSemaphore_t extSem"]),
  hipSignalExternalSemaphoresAsync: api("4.3", "Queues signals of external semaphores.", [
    "const hipExternalSemaphore_t* extSemArray", "const hipExternalSemaphoreSignalParams* paramsArray",
    "unsigned numExtSems", "hipStream_t stream",
  ]),
  hipWaitExternalSemaphoresAsync: api("4.3", "Queues waits on external semaphores.", [
    "const hipExternalSemaphore_t* extSemArray", "const hipExternalSemaphoreWaitParams* paramsArray",
    "unsigned numExtSems", "hipStream_t stream",
  ]),
  hipGraphAddExternalSemaphoresSignalNode: api("6.3", "Adds a signal node.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "in const hipExternalSemaphoreSignalNodeParams* nodeParams",
  ]),
  hipGraphExternalSemaphoresSignalNodeGetParams: api("6.3", "Describes a signal node.", [
    "hipGraphNode_t hNode", "out hipExternalSemaphoreSignalNodeParams* params_out",
  ]),
  hipGraphExternalSemaphoresSignalNodeSetParams: api("6.3", "Changes a signal node.", [
    "hipGraphNode_t hNode", "in const hipExternalSemaphoreSignalNodeParams* nodeParams",
  ]),
  hipGraphExecExternalSemaphoresSignalNodeSetParams: api("6.3", "Changes an instance's signal node.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "in const hipExternalSemaphoreSignalNodeParams* nodeParams",
  ]),
  hipGraphAddExternalSemaphoresWaitNode: api("6.3", "Adds a semaphore wait node.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "in const hipExternalSemaphoreWaitNodeParams* nodeParams",
  ]),
  hipGraphExternalSemaphoresWaitNodeGetParams: api("6.3", "Describes a semaphore wait node.", [
    "hipGraphNode_t hNode", "out hipExternalSemaphoreWaitNodeParams* params_out",
  ]),
  hipGraphExternalSemaphoresWaitNodeSetParams: api("6.3", "Changes a semaphore wait node.", [
    "hipGraphNode_t hNode", "in const hipExternalSemaphoreWaitNodeParams* nodeParams",
  ]),
  hipGraphExecExternalSemaphoresWaitNodeSetParams: api("6.3", "Changes an instance's semaphore wait node.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "in const hipExternalSemaphoreWaitNodeParams* nodeParams",
  ]),
  hipGLGetDevices: api("4.3", "Lists the devices behind the OpenGL context.", [
    "out unsigned* pHipDeviceCount", "int* pHipDevices", "unsigned hipDeviceCount", "hipGLDeviceList deviceList",
  ], { header: "hip_gl_interop.h" }),
  hipGraphicsGLRegisterBuffer: api("4.3", "Shares an OpenGL buffer.", [
    "out hipGraphicsResource_t* resource", "GLuint buffer", "unsigned flags",
  ], { header: "hip_gl_interop.h" }),
  hipGraphicsGLRegisterImage: api("4.5", "Shares an OpenGL image.", [
    "out hipGraphicsResource_t* resource", "GLuint image", "GLenum target", "unsigned flags",
  ], { header: "hip_gl_interop.h" }),
  hipGraphicsUnregisterResource: api("4.3", "Stops sharing a graphics resource.", ["hipGraphicsResource_t resource"]),
  hipGraphicsMapResources: api("4.3", "Hands graphics resources to HIP.", [
    "int count", "hipGraphicsResource_t* resources", "hipStream_t stream = 0",
  ]),
  hipGraphicsUnmapResources: api("4.3", "Hands graphics resources back.", [
    "int count", "hipGraphicsResource_t* resources", "hipStream_t stream = 0",
  ]),
  hipGraphicsResourceGetMappedPointer: api("4.3", "Gives a mapped buffer's address.", [
    "out void** devPtr", "out size_t* size", "hipGraphicsResource_t resource",
  ]),
  hipGraphicsSubResourceGetMappedArray: api("4.5", "Gives part of a mapped image as an array.", [
    "out hipArray_t* array", "hipGraphicsResource_t resource", "unsigned arrayIndex", "unsigned mipLevel",
  ]),
};
