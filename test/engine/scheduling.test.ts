import { describe, expect, test } from "vitest";
import { buildHip, run, runOk, testCases } from "../support/hip.ts";

const source = "test/engine/scheduling.hip";
const flags = ["--rosehip-no-ptx"];

testCases(source, { flags, env: { ROSEHIP_DEVICES: "cpu" }, only: /^(?!order_of)/ });
testCases(source, { flags, env: { ROSEHIP_DEVICES: "cpu", ROSEHIP_SHUFFLE: "7" }, only: /overlap|no_further_call/ });

describe("ROSEHIP_SHUFFLE", () => {
  async function ordersOf(name) {
    const program = await buildHip(source, { flags });
    const orders = [];
    for (let seed = 0; seed < 8; seed++) {
      const env = { ROSEHIP_DEVICES: "cpu", ROSEHIP_SHUFFLE: String(seed) };
      orders.push((await runOk(program, [name], { env })).stdout);
    }
    return orders;
  }
  const sorted = (order) => [...order].sort().join("");

  test.for([
    ["order_of_blocks", "01234567"],
    ["order_of_streams", "0123"],
  ])("changes the %s with the seed, and loses none", async ([name, plain]) => {
    const orders = await ordersOf(name);
    expect(new Set(orders.map(sorted))).toEqual(new Set([plain]));
    expect(new Set(orders).size).toBeGreaterThan(2);
  });

  test("keeps the order that events ask for", async () => {
    expect(new Set(await ordersOf("order_of_chained_streams"))).toEqual(new Set(["0123"]));
  });

  test("refuses a seed that is not a number", async () => {
    const env = { ROSEHIP_DEVICES: "cpu", ROSEHIP_SHUFFLE: "often" };
    const { status, stderr } = await run(await buildHip(source, { flags }), ["two_streams_overlap"], { env });
    expect(stderr).toContain('ROSEHIP_SHUFFLE is "often", but must be a whole number');
    expect(status).toBe(1);
  });
});
