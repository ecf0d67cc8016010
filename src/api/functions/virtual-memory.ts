/** Address ranges and the physical memory behind them, managed apart. */
import { api } from "../schema.ts";

export default {
  hipMemAddressReserve: api("5.1", "Reserves a range of addresses.", [
    "out void** ptr", "size_t size", "size_t alignment", "void* addr", "unsigned long long flags",
  ]),
  hipMemAddressFree: api("5.1", "Gives a reserved range back.", ["void* devPtr", "size_t size"]),
  hipMemCreate: api("5.1", "Allocates physical memory.", [
    "out hipMemGenericAllocationHandle_t* handle", "size_t size", "in const hipMemAllocationProp* prop",
    "unsigned long long flags",
  ]),
  hipMemRelease: api("5.1", "Drops a reference to physical memory.", ["hipMemGenericAllocationHandle_t handle"]),
  hipMemRetainAllocationHandle: api("5.1", "Takes a reference to the physical memory at an address.", [
    "out hipMemGenericAllocationHandle_t* handle", "void* addr",
  ]),
  hipMemMap: api("5.1", "Maps physical memory into a reserved range.", [
    "void* ptr", "size_t size", "size_t offset", "hipMemGenericAllocationHandle_t handle", "unsigned long long flags",
  ]),
  hipMemUnmap: api("5.1", "Removes a mapping.", ["void* ptr", "size_t size"]),
  hipMemMapArrayAsync: api("5.1", "Maps parts of sparse arrays.", [
    "hipArrayMapInfo* mapInfoList", "unsigned count", "hipStream_t stream",
  ]),
  hipMemGetAccess: api("5.1", "Tells how a device may use a mapping.", [
    "out unsigned long long* flags", "in const hipMemLocation* location", "void* ptr",
  ]),
  hipMemSetAccess: api("5.1", "Says how devices may use a mapping.", [
    "void* ptr", "size_t size", "const hipMemAccessDesc* desc", "size_t count",
  ]),
  hipMemGetAllocationGranularity: api("5.1", "Gives the unit of sizes and addresses.", [
    "out size_t* granularity", "in const hipMemAllocationProp* prop", "hipMemAllocationGranularity_flags option",
  ]),
  hipMemGetAllocationPropertiesFromHandle: api("5.1", "Describes physical memory.", [
    "out hipMemAllocationProp* prop", "hipMemGenericAllocationHandle_t handle",
  ]),
  hipMemExportToShareableHandle: api("5.1", "Gives a file descriptor for physical memory.", [
    "void* shareableHandle", "hipMemGenericAllocationHandle_t handle", "hipMemAllocationHandleType handleType",
    "unsigned long long flags",
  ]),
  hipMemImportFromShareableHandle: api("5.1", "Opens physical memory from a file descriptor.", [
    "out hipMemGenericAllocationHandle_t* handle", "void* osHandle", "hipMemAllocationHandleType shHandleType",
  ]),
};
