import koffi from "koffi";

let cxaDemangle: ((name: string, buffer: null, length: null, status: null) => string | null) | undefined;

/** A symbol as C++ source spells it. One that is not mangled comes back as it is. */
export function demangle(symbol: string): string {
  if (!symbol.startsWith("_Z")) return symbol;
  cxaDemangle ??= koffi.load("libstdc++.so.6").func("str __cxa_demangle(const char *, void *, void *, void *)");
  // Separate compilation makes static names unique with a suffix.
  return cxaDemangle(symbol.replace(/\..*/, ""), null, null, null) ?? symbol;
}
