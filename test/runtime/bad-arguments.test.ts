import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { functions } from "../../src/api/functions/index.ts";
import { typeOf } from "../../src/api/layout.ts";
import { buildHip, root, runOk } from "../support/hip.ts";

const callable = functions.filter(
  ({ returns, header }) => returns === "hipError_t" && header !== null && header !== "hip_gl_interop.h",
);

/** Which values bad-arguments.hip tries for a parameter. */
function kindOf({ name, type: spelling }) {
  const type = typeOf(spelling);
  if (type.kind === "handle") return type.handle;
  if (type.kind === "callback" || type.kind === "struct") return type.kind;
  if (type.kind === "enum" || spelling === "int" || spelling === "hipDevice_t") return "int";
  if (spelling === "const char*") return "text";
  if (spelling === "const void*" && /^(f|func|function_address|symbolPtr)$/.test(name)) return "kernel";
  if (spelling === "const void*" && name === "symbol") return "symbol";
  if (type.kind === "pointer") return "pointer";
  if (spelling === "size_t") return "size";
  return type.scalar.startsWith("u") ? "unsigned" : "other";
}

function writeCalls() {
  const entries = callable.map(({ name, params }) => {
    const castTo = (type) => (typeOf(type).kind === "struct" ? `*(${type}*)` : `(${type})`);
    const values = params.map(({ type }, at) => `${castTo(type)}v[${at}]`);
    const kinds = params.map((param) => `"${kindOf(param)}"`);
    return `{"${name}", {${kinds}}, [](const uint64_t* v) { return ${name}(${values}); }},`;
  });
  const folder = join(root, "build/test/runtime");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "calls.inc"), `const Function functions[] = {\n${entries.join("\n")}\n};\n`);
  return folder;
}

let outcomes, stderr;
beforeAll(async () => {
  const folder = writeCalls();
  const flags = [`-I${folder}`, "-O0", "--rosehip-no-ptx"];
  const program = await buildHip("test/runtime/bad-arguments.hip", { flags, inputs: [join(folder, "calls.inc")] });
  const env = { ROSEHIP_DEVICES: "cpu:2", MODULE: await buildHip("test/runtime/module.hip", { flags: ["--genco"] }) };
  const result = await runOk(program, ["every_function"], { env, cwd: folder });
  stderr = result.stderr;
  outcomes = result.stdout.trim().split("\n").map((line) => {
    const [name, at, choice, error] = line.split(" ");
    const param = callable.find((entry) => entry.name === name)?.params[at];
    return { name, param, choice, error, text: `${name}(${param?.name}: ${choice}) ${error}` };
  });
});

const accepted = (isBad) =>
  outcomes.filter((each) => each.param && each.error === "hipSuccess" && isBad(each)).map(({ text }) => text);

test("every call returns an error code", () => {
  expect(stderr).toBe("");
  const strange = outcomes.filter(({ error }) => !/^hip(Success|Error(?!Unknown))/.test(error));
  expect(strange.map(({ text }) => text)).toEqual([]);
  expect(new Set(outcomes.map(({ name }) => name)).size).toBe(callable.length);
});

// These only store their arguments, for the launch that follows to check.
const configures = (name) => name === "hipConfigureCall" || name === "__hipPushCallConfiguration";

test("a dead or invented handle is refused", () => {
  expect(accepted(({ name, choice }) => (choice === "dead" || choice === "invented") && !configures(name))).toEqual([]);
});

test("a null pointer is refused, unless it is for an optional result", () => {
  const optional = {
    hipArrayGetInfo: ["desc", "extent", "flags"],
    hipDeviceGetStreamPriorityRange: ["leastPriority", "greatestPriority"],
    hipDevicePrimaryCtxGetState: ["flags", "active"],
    hipGraphInstantiate: ["pErrorNode"],
    hipMemGetAddressRange: ["pbase", "psize"],
    hipMemGetInfo: ["free", "total"],
    hipStreamGetCaptureInfo: ["pId"],
    hipStreamGetCaptureInfo_v2: ["id_out", "graph_out", "dependencies_out", "numDependencies_out"],
  };
  const isBad = ({ name, param, choice }) =>
    choice === "null" && param.direction !== "value" && !optional[name]?.includes(param.name);
  expect(accepted(isBad)).toEqual([]);
});

test("an extreme size is refused, unless it is only a bound", () => {
  const bounds = ["min_bytes_to_hold", "dynSharedMemPerBlk", "bufferSize"];
  const isBad = ({ name, param, choice }) => choice === "huge" && !bounds.includes(param.name) && !configures(name);
  expect(accepted(isBad)).toEqual([]);
});
