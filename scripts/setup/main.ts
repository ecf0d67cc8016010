// `npm run setup [-- USE]`: installs what is missing for a use (by default "test", which needs the most), and builds.
import { Failure, main, run } from "../process.ts";
import { installTools, isOffered } from "./apt.ts";
import { file, needs } from "./needs.ts";
import { installPerfetto } from "./perfetto.ts";
import { downloadQuickJs, findQuickJs, requireQuickJs } from "./quickjs.ts";

async function installQuickJs(): Promise<void> {
  if (findQuickJs() || process.env.QUICKJS_PREFIX) return;
  if (isOffered("libquickjs")) {
    const packaged = [file("libquickjs", "/usr/include/quickjs/quickjs.h"), file("quickjs", "/usr/bin/qjsc")];
    // The download needs no root, so it is the way on from any failure here.
    await installTools(packaged).catch(() => console.log("setup: cannot install the distribution's QuickJS"));
    if (findQuickJs()) return;
  }
  console.log("setup: installing QuickJS from conda-forge");
  await downloadQuickJs();
}

await main("setup", async () => {
  const use = process.argv[2] ?? "test";
  if (!Object.hasOwn(needs, use))
    throw new Failure(`the argument is one of ${Object.keys(needs).join(", ")}, not ${use}`);
  await installTools(needs[use]);
  await installQuickJs();
  requireQuickJs();
  if (use === "test") await installPerfetto();
  console.log("setup: building");
  await run(["npm", "run", "--silent", "build"]);
  console.log("setup: ready");
});
