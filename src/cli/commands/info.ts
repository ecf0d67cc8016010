import { join } from "node:path";
import type { Command } from "commander";
import { root } from "../../root.ts";
import { runAttached } from "../child.ts";

export const deviceLister = join(root, "lib/rosehip/list-devices");

export default function (program: Command): void {
  program
    .command("info")
    .summary("list the devices")
    .description("Lists the devices that a program would see. ROSEHIP_DEVICES chooses them: cpu, cpu:N or cuda.")
    .action(async () => {
      process.exitCode = await runAttached(deviceLister, []);
    });
}
