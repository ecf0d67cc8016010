// Builds a package that was installed from git. Unlike set-up, it never installs a system package.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { findTool, installCommand } from "../src/tools.ts";
import { Failure, main, run } from "./process.ts";
import { needs } from "./setup/needs.ts";
import { downloadQuickJs, findQuickJs } from "./setup/quickjs.ts";

const marker = "lib/rosehip/built";

await main("rosehip", async () => {
  // Another command built it while this one waited for the lock.
  if (existsSync(marker)) return;
  const missing = needs.build.filter((tool) => !findTool(tool));
  if (missing.length > 0) {
    throw new Failure(`tools are missing. Run: ${installCommand(missing.map((tool) => tool.debianPackage))}`);
  }
  if (!findQuickJs() && !process.env.QUICKJS_PREFIX) await downloadQuickJs();
  // These are meant for the project whose build started us.
  await run([process.execPath, "--import", "tsx", "scripts/build/main.ts"], { CXX: undefined, CXXFLAGS: undefined });
  rmSync("build", { recursive: true });
  writeFileSync(marker, "");
});
