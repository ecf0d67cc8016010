/** The device properties of HIP 5, which older binaries ask for. */
import { api } from "../schema.ts";

export default {
  hipGetDevicePropertiesR0000: api("4.2", "Describes a device in HIP 5's layout.", [
    "out hipDeviceProp_tR0000* prop", "int deviceId",
  ], { aliases: { hipGetDeviceProperties: "4.2" }, header: null }),
  hipChooseDeviceR0000: api("4.2", "Finds the device that best fits properties in HIP 5's layout.", [
    "out int* device", "in const hipDeviceProp_tR0000* prop",
  ], { aliases: { hipChooseDevice: "4.2" }, header: null }),
};
