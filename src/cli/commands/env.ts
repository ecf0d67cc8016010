import { join } from "node:path";
import type { Command } from "commander";
import { root } from "../../root.ts";
import { clangFolder } from "../layout.ts";

function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Puts a folder first in a search path, once, so that running the command again changes nothing. */
function withFirst(variable: string, folder: string): string {
  const others = (process.env[variable] ?? "").split(":").filter((other) => other !== "" && other !== folder);
  return [folder, ...others].join(":");
}

export default function (program: Command): void {
  program
    .command("env")
    .summary("print the shell commands that point a build at rosehip")
    .description('Prints the shell commands that point a build at rosehip. Use it as: eval "$(rosehip env)"')
    .action(() => {
      const variables = {
        ROCM_PATH: root,
        HIP_PATH: root,
        HIP_PLATFORM: "amd",
        HIP_CLANG_PATH: clangFolder,
        HIPCXX: join(clangFolder, "clang++"),
        PATH: withFirst("PATH", join(root, "bin")),
        CMAKE_PREFIX_PATH: withFirst("CMAKE_PREFIX_PATH", root),
        CPATH: withFirst("CPATH", join(root, "include")),
        LIBRARY_PATH: withFirst("LIBRARY_PATH", join(root, "lib")),
        LD_LIBRARY_PATH: withFirst("LD_LIBRARY_PATH", join(root, "lib")),
      };
      for (const [name, value] of Object.entries(variables)) console.log(`export ${name}=${quoted(value)}`);
    });
}
