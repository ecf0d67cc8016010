import { execFileSync } from "node:child_process";
import type { Session } from "./session.ts";
import { ratio, startTable } from "./table.ts";

/** Whether memory and the cost of a call stay flat, over many cycles and among many live objects. */
export async function measureFlatness({ programs }: Session): Promise<void> {
  const output = execFileSync(await programs.runtime("flat"), { encoding: "utf8" });
  const printRow = startTable(40, ["Measure", "Early or few", "Late or many", "Ratio"]);
  for (const line of output.trim().split("\n")) {
    const [label, ...figures] = line.split("\t");
    const [little, much] = figures.map(Number);
    printRow(label, little, much, ratio(much, little));
  }
}
