/** The API reference: every function, and whether each engine has it. */
import { functions, rtcFunctions } from "../../api/functions/index.ts";
import type { ApiFunction } from "../../api/schema.ts";
import { coreFunctionFiles, nativeFunctionNames } from "../implemented.ts";

/** The functions that an engine has only in part, or not at all though the core has an answer for them. */
const limits: readonly { names: RegExp; cpu?: string; cuda?: string }[] = [
  { names: /^hipMemMapArrayAsync$/, cpu: "no", cuda: "no" },
  { names: /^hipExtStreamCreateWithCUMask$/, cuda: "the count of units only" },
  {
    names: /^hip(CreateTextureObject|TexObjectCreate)$/,
    cpu: "no compressed views",
    cuda: "only the array's own view",
  },
];

const introduction = `# API reference

Every function of \`libamdhip64\` and \`libhiprtc\`. This page is generated from the API table.

A function marked "no" returns \`hipErrorNotSupported\`. "Since" is the symbol version, as in \`hip_4.2\`. A function
marked † also has an \`_spt\` form, which \`-fgpu-default-stream=per-thread\` selects.
`;

function row(entry: ApiFunction, isImplemented: boolean): string {
  const { name, params, perThread, summary, deprecated, since } = entry;
  const everywhere = isImplemented ? "yes" : "no";
  const { cpu = everywhere, cuda = everywhere } = limits.find(({ names }) => names.test(name)) ?? {};
  const list = params.map((param) => `\`${param.type} ${param.name}\``).join(", ");
  const call = `**${name}**${perThread ? "†" : ""}(${list})`;
  const text = `${summary.replaceAll("<", "&lt;")}${deprecated ? ` Deprecated: use ${deprecated}.` : ""}`;
  return `| ${call} | ${text} | ${since} | ${cpu} | ${cuda} |`;
}

function titleOf(topic: string): string {
  return topic === "rtc"
    ? "hiprtc"
    : topic[0].toUpperCase() + topic.slice(1).replace(/[A-Z]/g, (it) => ` ${it.toLowerCase()}`);
}

export function generate(): Record<string, string> {
  const implemented = new Set([
    ...coreFunctionFiles().keys(),
    ...nativeFunctionNames(),
    ...rtcFunctions.map(({ name }) => name),
  ]);
  const entries = [...functions, ...rtcFunctions];
  const sections = [...new Set(entries.map(({ topic }) => topic))].map((topic) => [
    `\n## ${titleOf(topic)}\n`,
    "| Function | What it does | Since | CPU | CUDA |",
    "| --- | --- | --- | --- | --- |",
    ...entries.filter((entry) => entry.topic === topic).map((entry) => row(entry, implemented.has(entry.name))),
  ]);
  return { "docs/generated/api-reference.md": `${introduction}${sections.flat().join("\n")}\n` };
}
