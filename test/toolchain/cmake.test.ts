import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hipcc, root, runOk, scratchFolder } from "../support/hip.ts";

test("CMake's packages work with hipcc as CXX, in an awkward folder, and a changed header rebuilds", async () => {
  const cwd = scratchFolder("it's a prüf ");
  cpSync(join(root, "test/toolchain/packages"), cwd, { recursive: true });
  const settings = [`-DCMAKE_PREFIX_PATH=${root}`, "-DGPU_TARGETS=gfx90a:xnack-;gfx942"];
  await runOk("cmake", ["-B", "out", "-G", "Unix Makefiles", ...settings], { cwd, env: { CXX: hipcc } });
  const buildAndRun = async () => {
    await runOk("cmake", ["--build", "out"], { cwd });
    return (await runOk(join(cwd, "out/report"))).stdout;
  };

  expect(await buildAndRun()).toBe("164 1 2 3 HIPRTC_SUCCESS\n");
  writeFileSync(join(cwd, "setting.h"), "#define SETTING 5\n");
  expect(await buildAndRun()).toBe("564 5 2 3 HIPRTC_SUCCESS\n");
});
