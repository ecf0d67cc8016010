import { api, type ApiFunction } from "../schema.ts";

const stream = {
  hipStreamCreate: api("4.2", "Creates a stream.", ["out hipStream_t* stream"]),
  hipStreamQuery: api("4.2", "Tells whether a stream is idle.", ["hipStream_t stream"], { perThread: "5.2" }),
};

export const functions: readonly ApiFunction[] = Object.entries(stream).map(([name, entry]) => ({
  name,
  topic: "stream",
  ...entry,
}));
