/** Error codes and their text. */
import { api } from "../schema.ts";

export default {
  hipGetLastError: api("4.2", "Gives the thread's last error and clears it.", []),
  hipExtGetLastError: api("6.0", "Gives the result of the thread's last call and clears it.", []),
  hipPeekAtLastError: api("4.2", "Gives the thread's last error and keeps it.", []),
  hipGetErrorName: api("4.2", "Gives an error's identifier.", ["hipError_t hip_error"], { returns: "const char*" }),
  hipGetErrorString: api("4.2", "Gives an error in words.", ["hipError_t hipError"], { returns: "const char*" }),
  hipDrvGetErrorName: api("5.3", "Gives an error's identifier, refusing unknown codes.", [
    "hipError_t hipError", "out const char** errorString",
  ]),
  hipDrvGetErrorString: api("5.3", "Gives an error in words, refusing unknown codes.", [
    "hipError_t hipError", "out const char** errorString",
  ]),
  rosehipGetLastErrorReason: api("6.3", "Returns in words why the thread's latest failing call failed.", [], {
    returns: "const char*",
  }),
};
