import type { hipDeviceProp_t } from "../generated/structs.ts";

type TextField = "name" | "gcnArchName";

/** hipDeviceProp_t, with strings for its text. */
export type DeviceProperties = Omit<hipDeviceProp_t, TextField> & Record<TextField, string>;
