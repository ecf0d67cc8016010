import { build, type BuildOptions } from "esbuild";
import { Failure } from "../process.ts";
import { task } from "./tasks.ts";

/** Bundles an entry point with esbuild, and again whenever a file that it imports changes. */
export function bundle(output: string, entry: string, options: BuildOptions): Promise<string> {
  return task({
    output,
    inputs: [entry],
    recipe: options,
    async make(outfile) {
      const result = await build({ ...options, entryPoints: [entry], outfile, bundle: true, metafile: true }).catch(
        () => Promise.reject(new Failure("esbuild reported errors")),
      );
      return Object.keys(result.metafile.inputs);
    },
  });
}

/** Bundles for Node. Packages stay outside, so npm installs them with their own notices. */
export function bundleForNode(output: string, entry: string): Promise<string> {
  return bundle(output, entry, { platform: "node", format: "esm", target: "node20", packages: "external" });
}
