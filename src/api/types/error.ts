import { errorCodes } from "../errors.ts";
import { enumeration } from "../schema.ts";

export const hipDriverResult = enumeration({
  HIP_SUCCESS: 0,
  HIP_ERROR_INVALID_VALUE: 1,
  HIP_ERROR_NOT_INITIALIZED: 2,
  HIP_ERROR_LAUNCH_OUT_OF_RESOURCES: 3,
});

export const hipError_t = enumeration(errorCodes);
