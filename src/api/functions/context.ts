/** Driver-style contexts. Each device has exactly one. */
import { api } from "../schema.ts";

export default {
  hipCtxCreate: api("4.2", "Makes a device's context current.", [
    "out hipCtx_t* ctx", "unsigned flags", "hipDevice_t device",
  ], { deprecated: "hipSetDevice" }),
  hipCtxDestroy: api("4.2", "Drops a context.", ["hipCtx_t ctx"], { deprecated: "hipSetDevice" }),
  hipCtxPopCurrent: api("4.2", "Takes the top context off the thread's stack.", [
    "out hipCtx_t* ctx",
  ], { deprecated: "hipSetDevice" }),
  hipCtxPushCurrent: api("4.2", "Puts a context on the thread's stack.", [
    "hipCtx_t ctx",
  ], { deprecated: "hipSetDevice" }),
  hipCtxSetCurrent: api("4.2", "Replaces the thread's context.", ["hipCtx_t ctx"], { deprecated: "hipSetDevice" }),
  hipCtxGetCurrent: api("4.2", "Gives the thread's context.", ["out hipCtx_t* ctx"], { deprecated: "hipSetDevice" }),
  hipCtxGetDevice: api("4.2", "Gives the device of the thread's context.", [
    "out hipDevice_t* device",
  ], { deprecated: "hipSetDevice" }),
  hipCtxGetApiVersion: api("4.2", "Gives a context's API version.", [
    "hipCtx_t ctx", "out int* apiVersion",
  ], { deprecated: "hipSetDevice" }),
  hipCtxGetCacheConfig: api("4.2", "Gives the context's cache preference.", [
    "out hipFuncCache_t* cacheConfig",
  ], { deprecated: "hipSetDevice" }),
  hipCtxSetCacheConfig: api("4.2", "Sets the context's cache preference.", [
    "hipFuncCache_t cacheConfig",
  ], { deprecated: "hipSetDevice" }),
  hipCtxGetSharedMemConfig: api("4.2", "Gives the context's bank width.", [
    "out hipSharedMemConfig* pConfig",
  ], { deprecated: "hipSetDevice" }),
  hipCtxSetSharedMemConfig: api("4.2", "Sets the context's bank width.", [
    "hipSharedMemConfig config",
  ], { deprecated: "hipSetDevice" }),
  hipCtxSynchronize: api("4.2", "Waits for the context's work.", [], { deprecated: "hipSetDevice" }),
  hipCtxGetFlags: api("4.2", "Gives the context's flags.", ["out unsigned* flags"], { deprecated: "hipSetDevice" }),
  hipCtxEnablePeerAccess: api("4.2", "Lets the context reach another's memory.", [
    "hipCtx_t peerCtx", "unsigned flags",
  ], { deprecated: "hipSetDevice" }),
  hipCtxDisablePeerAccess: api("4.2", "Ends the context's access to another.", [
    "hipCtx_t peerCtx",
  ], { deprecated: "hipSetDevice" }),
  hipDevicePrimaryCtxGetState: api("4.2", "Gives the flags and state of a device's own context.", [
    "hipDevice_t dev", "out unsigned* flags", "out int* active",
  ], { deprecated: "hipSetDevice" }),
  hipDevicePrimaryCtxRetain: api("4.2", "Takes a reference to a device's own context.", [
    "out hipCtx_t* pctx", "hipDevice_t dev",
  ], { deprecated: "hipSetDevice" }),
  hipDevicePrimaryCtxRelease: api("4.2", "Drops a reference to a device's own context.", [
    "hipDevice_t dev",
  ], { deprecated: "hipSetDevice" }),
  hipDevicePrimaryCtxReset: api("4.2", "Resets a device's own context.", [
    "hipDevice_t dev",
  ], { deprecated: "hipSetDevice" }),
  hipDevicePrimaryCtxSetFlags: api("4.2", "Sets the flags of a device's own context.", [
    "hipDevice_t dev", "unsigned flags",
  ], { deprecated: "hipSetDevice" }),
};
