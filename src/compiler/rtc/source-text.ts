/** Puts a program's text where clang can read it. */
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Scratch } from "../driver/scratch.ts";
import { CompileError } from "../errors.ts";
import type { Message } from "./message.ts";

/** A header's name may start with "../" this many times. */
const maxClimb = 8;

export function nameVariable(index: number): string {
  return `__rosehip_name_${index}`;
}

function declareName(expression: string, index: number): string {
  const address = `&${expression.trim().replace(/^&/, "")}`;
  const definition = `__device__ const void* ${nameVariable(index)} = (const void*)${address};`;
  return `\n#line 1 "name expression"\nextern "C" { ${definition} }`;
}

function write(path: string, contents: Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** Gives the source's path, and the folder that the headers' names start from. */
export function writeProgram(request: Message, scratch: Scratch): { source: string; folder: string } {
  const top = scratch.path("program");
  const folder = join(top, "in/".repeat(maxClimb), ".").replace(/\/$/, "");
  const isInside = (name: string): boolean => resolve(folder, name).startsWith(`${top}/`);

  const headerNames = request.texts("headerName");
  request.all("header").forEach((header, index) => {
    const name = headerNames[index];
    if (!isInside(name)) throw new CompileError(`a header's name must be a relative path, and '${name}' is not`);
    write(resolve(folder, name), header);
  });

  const name = request.texts("name")[0] || "program.hip";
  const ownName = isInside(name) ? name : basename(name);
  const source = resolve(folder, headerNames.includes(ownName) ? `${ownName}.hip` : ownName);
  const declarations = request.texts("expression").map(declareName).join("");
  write(source, Buffer.concat([request.all("source")[0], Buffer.from(`\n${declarations}\n`)]));
  return { source, folder };
}
