import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../../src/root.ts";
import { Failure, run } from "../process.ts";

export interface QuickJs {
  include: string;
  library: string;
  /** Bytecode only loads in the version that wrote it, so this comes from the same place as the library. */
  compiler: string;
}

const pinned = {
  name: "quickjs-2025.09.13-h280c20c_1",
  sha256: "55dd35530315f43a68fc84e0193695b5a942884c82286d54ce66f5b9c8a1017e",
};
const channel = process.env.ROSEHIP_CONDA_CHANNEL || "conda-forge";
const unpacked = join(cacheFolder(), "tools", pinned.name);

export function findQuickJs(): QuickJs | undefined {
  const prefixes = process.env.QUICKJS_PREFIX ? [process.env.QUICKJS_PREFIX] : ["/usr", "/usr/local", unpacked];
  const candidates = prefixes.flatMap((prefix) =>
    ["lib", "lib/x86_64-linux-gnu"].map((lib) => ({
      include: join(prefix, "include/quickjs"),
      library: join(prefix, lib, "quickjs/libquickjs.a"),
      compiler: join(prefix, "bin/qjsc"),
    })),
  );
  return candidates.find((candidate) => Object.values(candidate).every(existsSync));
}

export function requireQuickJs(): QuickJs {
  const found = findQuickJs();
  if (found) return found;
  const prefix = process.env.QUICKJS_PREFIX;
  if (!prefix) throw new Failure("QuickJS is missing. Run: npm run setup");
  throw new Failure(`QUICKJS_PREFIX (${prefix}) lacks bin/qjsc, include/quickjs or lib/quickjs/libquickjs.a`);
}

/** Unpacks conda-forge's build into the cache. It needs curl, unzip and zstd. */
export async function downloadQuickJs(): Promise<void> {
  mkdirSync(dirname(unpacked), { recursive: true });
  const scratch = mkdtempSync(`${unpacked}.partial-`);
  try {
    const archive = join(scratch, "package.conda");
    const url = `${channel}/linux-64/${pinned.name}.conda`;
    await run(["curl", "--fail", "--location", "--retry", "3", "--progress-bar", "-o", archive, url]).catch(() => {
      throw new Failure(
        `cannot download ${url}. Set ROSEHIP_CONDA_CHANNEL to a mirror of conda-forge, ` +
          "or QUICKJS_PREFIX to a folder where QuickJS is installed",
      );
    });
    const sha256 = createHash("sha256").update(readFileSync(archive)).digest("hex");
    if (sha256 !== pinned.sha256) throw new Failure(`${url} has the SHA-256 ${sha256}, not ${pinned.sha256}`);

    const files = join(scratch, "files");
    mkdirSync(files);
    await run(["unzip", "-q", archive, "-d", scratch]);
    await run(["tar", "--zstd", "--no-same-owner", "-xf", join(scratch, `pkg-${pinned.name}.tar.zst`), "-C", files]);
    // Another checkout may have been quicker.
    if (findQuickJs()) return;
    rmSync(unpacked, { recursive: true, force: true });
    renameSync(files, unpacked);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
