// Plain JavaScript, since it runs before anything is built.
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs one of the programs that the build bundles. */
export async function launch(name) {
  const bundleIn = (folder) => join(folder, `lib/rosehip/${name}.mjs`);
  // npm never packs the lock file.
  const isCheckout = existsSync(join(root, "package-lock.json"));
  if (isCheckout && !existsSync(bundleIn(root))) {
    process.stderr.write(`${name}: rosehip is not built yet. Run "npm run setup" in ${root}\n`);
    process.exit(1);
  }
  const isReady = isCheckout || existsSync(join(root, "lib/rosehip/built"));
  const builtRoot = isReady ? root : (await import("./first-use.js")).buildOnFirstUse(root, name);
  await import(pathToFileURL(bundleIn(builtRoot)));
}
