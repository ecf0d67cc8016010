import { Failure } from "../scripts/process.ts";
import { leastOf, withServers } from "./interleave.ts";
import type { Session } from "./session.ts";
import { geometricMean, ratio, startTable } from "./table.ts";

/** In milliseconds. */
export interface KernelTimes {
  name: string;
  rosehip: number;
  openMp: number;
  pocl?: number;
}

export function meanOf(results: KernelTimes[]): KernelTimes {
  const mean = (time: (result: KernelTimes) => number) => geometricMean(results.map(time));
  return {
    name: "Geometric mean",
    rosehip: mean((result) => result.rosehip),
    openMp: mean((result) => result.openMp),
    pocl: results[0].pocl && mean((result) => result.pocl!),
  };
}

/** Prints every kernel that works, and then fails if any did not. */
export async function measureKernels({ programs, runs, pocl }: Session, names: string[]): Promise<KernelTimes[]> {
  const builds = names.map((name) =>
    Promise.all([programs.rosehip(name), programs.openMp(name), ...(pocl ? [programs.pocl(name, pocl)] : [])]),
  );
  await Promise.allSettled(builds);

  const printRow = startTable(14, [
    "Kernel",
    "rosehip ms",
    "OpenMP ms",
    "PoCL ms",
    "rosehip / OpenMP",
    "PoCL / rosehip",
  ]);
  const print = ({ name, rosehip, openMp, pocl }: KernelTimes) =>
    printRow(name, rosehip, openMp, pocl, rosehip / openMp, ratio(pocl, rosehip));
  const results: KernelTimes[] = [];
  const failures: string[] = [];
  for (const [index, name] of names.entries()) {
    try {
      const [rosehip, openMp, pocl] = await withServers(await builds[index], (servers) =>
        leastOf(
          runs,
          servers.map((server) => () => server.measure(name)),
        ),
      );
      results.push({ name, rosehip, openMp, pocl });
      print(results.at(-1)!);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failures.push(error.message);
      printRow(name, "failed");
    }
  }
  if (results.length > 1) print(meanOf(results));
  if (failures.length > 0) throw new Failure(failures.join("; "));
  return results;
}
