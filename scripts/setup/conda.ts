// Installs from conda-forge what the distribution lacks, with whichever client the machine has.
import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../process.ts";
import { hasProgram } from "./apt.ts";

export function findCondaClient(): string | undefined {
  return ["micromamba", "mamba", "conda"].find(hasProgram);
}

/** Makes a new environment in `prefix`. */
export function installFromCondaForge(client: string, prefix: string, packages: string[]): Promise<void> {
  return run([client, "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages]);
}

/** Makes an environment appear in `prefix` whole or not at all. */
export async function installInCache(
  client: string,
  prefix: string,
  packages: string[],
  isInstalled: () => boolean,
): Promise<void> {
  mkdirSync(dirname(prefix), { recursive: true });
  const scratch = mkdtempSync(`${prefix}.partial-`);
  try {
    const files = join(scratch, "files");
    await installFromCondaForge(client, files, packages);
    // Another checkout may have been quicker.
    if (isInstalled()) return;
    rmSync(prefix, { recursive: true, force: true });
    renameSync(files, prefix);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
