// Plain JavaScript, since it runs before anything is built.
import { existsSync } from "node:fs";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

/** Runs one of the programs that the build bundles. */
export async function launch(name) {
  const bundle = new URL(`../../lib/rosehip/${name}.mjs`, import.meta.url);
  if (!existsSync(bundle)) {
    const root = fileURLToPath(new URL("../..", import.meta.url));
    process.stderr.write(`${name}: rosehip is not built yet. Run "npm run setup" in ${root}\n`);
    process.exit(1);
  }
  await import(bundle);
}
