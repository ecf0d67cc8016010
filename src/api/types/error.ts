import { errorCodes } from "../errors.ts";
import { enumeration } from "../schema.ts";

export const hipError_t = enumeration(errorCodes);
