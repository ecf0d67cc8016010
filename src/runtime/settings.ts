/** The environment variables of docs/settings.md. */
import type { Host } from "./engine.ts";
import { HipError } from "./error.ts";

export const mostCpuDevices = 64;

export interface DeviceChoice {
  /** Absent for the default: NVIDIA GPUs if there are any, else the CPU. */
  readonly kind?: "cpu" | "cuda";
  readonly cpuCount: number;
}

export function isSwitchedOn(host: Host, name: string): boolean {
  const value = host.environment(name);
  return value !== undefined && value !== "" && value !== "0";
}

function badSetting(name: string, value: string, expected: string): HipError {
  return new HipError("hipErrorNoDevice", `${name} is ${JSON.stringify(value)}, but must be ${expected}`);
}

export function chosenDevices(host: Host): DeviceChoice {
  const value = host.environment("ROSEHIP_DEVICES");
  if (!value) return { cpuCount: 1 };
  if (value === "cpu" || value === "cuda") return { kind: value, cpuCount: 1 };
  const cpuCount = /^cpu:\d+$/.test(value) ? Number(value.slice("cpu:".length)) : 0;
  if (cpuCount >= 1 && cpuCount <= mostCpuDevices) return { kind: "cpu", cpuCount };
  throw badSetting("ROSEHIP_DEVICES", value, `cuda, cpu, or cpu:N with N from 1 to ${mostCpuDevices}`);
}

export function chosenWaveSize(host: Host): number | undefined {
  const value = host.environment("ROSEHIP_WAVE");
  if (!value) return undefined;
  if (value !== "32" && value !== "64") throw badSetting("ROSEHIP_WAVE", value, "32 or 64");
  return Number(value);
}

/**
 * The engine's devices that the program sees, in its order. As on AMD, an entry is an index or
 * "GPU-" and the start of a UUID, and the list ends at the first entry that names no device.
 */
export function visibleDevices(host: Host, count: number, uuidOf: (index: number) => string): number[] {
  const all = Array.from({ length: count }, (_, index) => index);
  const list = host.environment("HIP_VISIBLE_DEVICES");
  if (!list) return all;
  const visible = new Set<number>();
  for (const entry of list.split(",")) {
    const isUuid = entry.length > "GPU-".length;
    const index = all.find((at) => entry === String(at) || (isUuid && `GPU-${uuidOf(at)}`.startsWith(entry)));
    if (index === undefined) break;
    visible.add(index);
  }
  return [...visible];
}
