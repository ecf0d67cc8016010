/** Every enumerator and macro as a TypeScript constant, which a bundler can inline. */
import { constantsByHeader } from "../../api/constants.ts";
import { types } from "../../api/types/index.ts";
import { banner } from "../symbols.ts";

export function generate(): Record<string, string> {
  const enumerators = [...types.values()].flatMap((type) => (type.kind === "enum" ? Object.entries(type.values) : []));
  const macros = Object.values(constantsByHeader).flatMap((constants) => Object.entries(constants));
  const lines = [...enumerators, ...macros].map(
    ([name, constant]) => `export const ${name} = ${typeof constant === "number" ? constant : constant.value};\n`,
  );
  return { "src/api/generated/constants.ts": banner + lines.join("") };
}
