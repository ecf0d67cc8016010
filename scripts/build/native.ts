import { command, compile, cxx, symlink } from "./tasks.ts";

const userFlags = process.env.CXXFLAGS?.match(/\S+/g) ?? [];
const cxxFlags = [
  ...["-std=c++20", "-O2", "-gline-tables-only", "-Wall", "-Wextra", "-Werror"],
  ...["-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections", "-fdebug-compilation-dir=."],
  ...["-I.", "-Inative", "-Iinclude", "-D__HIP_PLATFORM_AMD__"],
];

export function compileNative(source: string, extraFlags: string[] = []): Promise<string> {
  return compile(`build/${source}.o`, source, [...cxxFlags, ...extraFlags, ...userFlags]);
}

/** Links lib/libNAME.so.6, and the link to it that `-lNAME` finds. */
export async function linkLibrary(name: string, objects: string[], exportMap: string): Promise<void> {
  const soname = `lib${name}.so.6`;
  const linkerFlags = [`-soname=${soname}`, `--version-script=${exportMap}`, "--gc-sections", "--as-needed"];
  // The library's threads outlive a dlclose, so its code must stay mapped.
  const options = ["-znodelete", "-zdefs", "-znoexecstack", "--exclude-libs=ALL"];
  await command(
    `lib/${soname}`,
    [...objects, exportMap],
    [cxx, "-shared", "-fuse-ld=lld", "-pthread", `-Wl,${[...linkerFlags, ...options]}`, ...userFlags, ...objects],
  );
  await symlink(`lib/lib${name}.so`, soname);
}
