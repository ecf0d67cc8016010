/** An AMD architecture's name decides one thing here: the wave size. */
import { CompileError } from "../errors.ts";

export interface Architecture {
  readonly name: string;
  readonly waveSize: 32 | 64;
}

export const defaultArchitecture: Architecture = { name: "gfx1030", waveSize: 32 };

/** What the front end is told, so that names newer than clang work too. */
export function frontEndName(architecture: Architecture): string {
  return architecture.waveSize === 64 ? "gfx90a" : "gfx1030";
}

function parseArchitecture(targetId: string): Architecture {
  const name = targetId.replace(/(:(xnack|sramecc)[+-])+$/, "");
  if (name === "native" || name === "amdgcnspirv") return defaultArchitecture;
  if (/^gfx([6-9]\d[\da-f]|9(-\d)?-generic)$/.test(name)) return { name, waveSize: 64 };
  if (/^gfx1\d(\d[\da-f]|(-\d)?-generic)$/.test(name)) return { name, waveSize: 32 };
  throw new CompileError(
    `unknown architecture '${targetId}': name an AMD one, such as gfx1030 (wave 32) or gfx90a (wave 64). ` +
      "Wave 32 code also runs on NVIDIA GPUs",
  );
}

/** The first architecture of each wave size among `targetIds`. */
export function chooseArchitectures(targetIds: readonly string[], forceWave64: boolean): Architecture[] {
  const named = targetIds.length > 0 ? targetIds.map(parseArchitecture) : [defaultArchitecture];
  const all = named.map((each): Architecture => (forceWave64 ? { ...each, waveSize: 64 } : each));
  return all.filter((each, index) => all.findIndex((other) => other.waveSize === each.waveSize) === index);
}
