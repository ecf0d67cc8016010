// Builds the tests that have a meaning on a GPU. Each becomes a line of cases.txt: its name, then its command.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { build } from "esbuild";
import { root } from "../../src/root.ts";
import { buildFiles, buildHip, type Suite } from "../../test/support/hip.ts";
import { run } from "../process.ts";

/** Other tests check these by what they print. run.sh looks for the pattern that follows `prints`. */
const wholePrograms = [
  { name: "heat", sources: ["examples/heat.hip"], command: "prints Conserved ./heat" },
  {
    name: "separate",
    sources: ["main", "library", "device_only"].map((name) => `test/compiler/separate/${name}.hip`),
    flags: ["-fgpu-rdc"],
    command: "prints '^30 7 60 7$' ./separate",
  },
  {
    name: "trace",
    sources: ["test/trace/traced.hip"],
    flags: ["-lroctx64"],
    command: "prints '% .* 4 .*consume' node ../bin/rosehip trace -o traced.pftrace -- ./trace",
  },
  { name: "mandelbrot", command: "node ../examples/node/mandelbrot.js mandelbrot.png 96" },
  { name: "orbits", command: "prints 'drifted by -?0[.]' node ../examples/node/orbits.js 64" },
  { name: "pipeline", command: "prints 'Both give the same samples' node ../examples/node/pipeline.js 1" },
];

async function listSuites(filters: string[]): Promise<Suite[]> {
  const list = join(root, "build/gpu-suites.jsonl");
  writeFileSync(list, "");
  const names = `--json=${join(root, "build/gpu-tests.json")}`;
  await run([join(root, "node_modules/.bin/vitest"), "list", ...filters, names], { ROSEHIP_LIST_CASES: list });
  // Test files are listed side by side, in no fixed order.
  const lines = readFileSync(list, "utf8").split("\n").filter(Boolean).sort();
  return lines.map((line) => JSON.parse(line));
}

function isTiedToCpu({ options: { env = {}, flags = [] } = {} }: Suite): boolean {
  return "ROSEHIP_DEVICES" in env || flags.some((flag) => /--rosehip-no-ptx|gfx9/.test(flag));
}

const isScript = ({ sources }: Suite): boolean => sources[0].endsWith(".ts");
const needsTools = (suite: Suite): boolean => isScript(suite) || !!suite.options?.flags?.includes("-lhiprtc");

/** What fails to build stays on the list, so that run.sh reports it as failed. */
async function place(path: string, make: () => Promise<string>): Promise<void> {
  console.log(`  ${parse(path).base}`);
  try {
    copyFileSync(await make(), path);
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
  }
}

/** Gives the command that runs one of its cases, less the case's name. */
async function writeSuite(folder: string, program: string, suite: Suite): Promise<string> {
  const { sources, options = {}, shared } = suite;
  if (isScript(suite)) {
    const settings = { platform: "node", format: "esm", target: "node20", packages: "external" } as const;
    const outfile = join(folder, `${program}.mjs`);
    await build({ ...settings, entryPoints: [join(root, sources[0])], outfile, bundle: true });
    return `node ${program}.mjs`;
  }
  const objects = shared ? [`-Wl,${await buildHip(shared.source, shared.options)}`] : [];
  const flags = [...(options.flags ?? []), ...objects];
  await place(join(folder, program), () => buildHip(sources, { ...options, flags }));
  const variables = Object.entries(options.env ?? {}).map(([name, value]) => `'${name}=${value}'`);
  for (const [name, path] of Object.entries(await buildFiles(options))) {
    copyFileSync(path, join(folder, `${program}.${name}`));
    variables.push(`${name}=./${program}.${name}`);
  }
  return ["env", ...variables, `./${program}`].join(" ");
}

export async function writeTests(folder: string, filters: string[], hasTools: boolean): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const suites = (await listSuites(filters)).filter((each) => !isTiedToCpu(each) && (hasTools || !needsTools(each)));
  const lines: string[] = [];
  const commands = new Map<string, { program: string; command: string }>();
  for (const suite of suites) {
    const key = JSON.stringify([suite.sources, suite.options]);
    if (!commands.has(key)) {
      const program = `${isScript(suite) ? "node" : parse(suite.sources[0]).name}-${commands.size}`;
      commands.set(key, { program, command: await writeSuite(folder, program, suite) });
    }
    const { program, command } = commands.get(key)!;
    lines.push(...(suite.names?.map((name) => `${program}.${name} ${command} ${name}`) ?? [`${program} ${command}`]));
  }
  for (const { name, sources, flags, command } of filters.length === 0 ? wholePrograms : []) {
    if (!hasTools && command.includes("node ")) continue;
    if (sources) await place(join(folder, name), () => buildHip(sources, { flags }));
    lines.push(`${name} ${command}`);
  }
  writeFileSync(join(folder, "cases.txt"), lines.map((line) => `${line}\n`).join(""));
}
