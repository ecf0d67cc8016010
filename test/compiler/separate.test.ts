import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildHip, root } from "../support/hip.ts";
import { project } from "./project.ts";

const objects: Record<string, string> = {};
const printed = "30 7 60 7\n";

beforeAll(async () => {
  for (const name of ["main", "library", "device_only", "unused"]) {
    objects[name] = await buildHip(`test/compiler/separate/${name}.hip`, { flags: ["-fgpu-rdc", "-c"] });
  }
});

test("objects share device functions and variables, and keep their static ones", async () => {
  const p = project();
  await p.hipcc("-fgpu-rdc", "--hip-link", objects.main, objects.library, objects.device_only);
  expect(await p.output()).toBe(printed);
});

test.each(["rcs", "rcsT"])("an archive (ar %s) gives only the members that host or device code needs", async (how) => {
  const p = project();
  await p.tool("ar", how, "libparts.a", objects.library, objects.device_only, objects.unused);
  await p.hipcc("-fgpu-rdc", objects.main, "-L.", "-lparts", "-s");
  expect(await p.output()).toBe(printed);
});

test("--emit-static-lib makes an archive that any linker can use", async () => {
  const p = project();
  await p.hipcc("-fgpu-rdc", "--emit-static-lib", objects.main, objects.library, objects.device_only, "-o", "all.a");
  await p.tool("g++", "all.a", `-L${root}/lib`, "-lamdhip64");
  expect(await p.output("a.out", { LD_LIBRARY_PATH: join(root, "lib") })).toBe(printed);
  await p.hipcc("all.a");
  expect(await p.output()).toBe(printed);
});

test("-r with -fgpu-rdc makes an object that any linker can use", async () => {
  const p = project();
  await p.hipcc("-fgpu-rdc", "--hip-link", "-r", objects.main, objects.library, objects.device_only, "-o", "all.o");
  await p.tool("g++", "all.o", `-L${root}/lib`, "-lamdhip64");
  expect(await p.output("a.out", { LD_LIBRARY_PATH: join(root, "lib") })).toBe(printed);
  await p.hipcc("all.o");
  expect(await p.output()).toBe(printed);
});

test("a device symbol must be defined exactly once", async () => {
  const p = project();
  const link = async (...more: string[]) => (await p.tryHipcc([objects.main, objects.library, ...more])).stderr;
  expect(await link()).toContain("in 'storeOwn(int*)': undefined device function 'scaled(int)'");
  expect(await link(objects.device_only, objects.unused)).toContain("'scaled(int)' is defined in more than one file");
  expect(p.list()).toEqual([]);
});
