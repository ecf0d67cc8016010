import koffi from "koffi";
import { bindLlvm } from "./ffi.ts";

const c = bindLlvm({ LLVMInstallFatalErrorHandler: ["void", "ref"] });

/** LLVM cannot go on after a fatal error, so `handler` must end the process. Without one, LLVM aborts. */
export function onFatalError(handler: (reason: string) => never): void {
  const callback = koffi.register(handler, koffi.pointer(koffi.proto("void", ["const char *"])));
  c.LLVMInstallFatalErrorHandler(Number(koffi.address(callback)));
}
