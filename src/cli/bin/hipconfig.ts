// Answers the questions that build scripts put to ROCm's hipconfig, with the same option names.
import { join } from "node:path";
import { Command } from "commander";
import { hipVersion } from "../../api/constants.ts";
import { root } from "../../root.ts";
import { clangFolder } from "../layout.ts";

// Scripts split the version at a dash, after which ROCm puts a build's name.
const version = `${hipVersion.major}.${hipVersion.minor}.${hipVersion.patch}-0`;

const facts = [
  { short: "v", name: "version", about: "the version of HIP", value: version },
  { short: "p", name: "path", about: "HIP_PATH", value: root },
  { short: "R", name: "rocmpath", about: "ROCM_PATH, which holds bin/, include/ and lib/", value: root },
  { short: "l", name: "hipclangpath", about: "the folder of the HIP compiler named clang++", value: clangFolder },
  { short: "c", name: "compiler", about: "the kind of compiler", value: "clang" },
  { short: "P", name: "platform", about: "the platform that programs see", value: "amd" },
  { short: "r", name: "runtime", about: "the kind of runtime that programs see", value: "rocclr" },
  {
    short: "C",
    name: "cpp_config",
    about: "the flags with which a plain C++ compiler finds HIP's headers",
    value: ` -D__HIP_PLATFORM_AMD__= -I${join(root, "include")}`,
  },
];

const program = new Command("hipconfig").description("Prints facts about this HIP installation, for build scripts.");
for (const { short, name, about } of facts) program.option(`-${short}, --${name}`, `print ${about}`);
program.option("-f, --full", "print all of the above (the default)");
program.option("-n, --newline", "end the answer with a newline");

const options = program.parse().opts();
const asked = facts.filter(({ name }) => options[name]);
if (options.full || asked.length === 0) {
  for (const { name, value } of facts) console.log(`${name.padEnd(13)}: ${value.trim()}`);
} else {
  // CMake takes the answer as it stands, so a newline would become part of the path.
  process.stdout.write(asked.map(({ value }) => value).join("\n") + (options.newline ? "\n" : ""));
}
