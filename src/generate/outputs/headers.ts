/** The C part of each public header. The committed header of the same name includes it. */
import { constantsByHeader, hipVersion } from "../../api/constants.ts";
import { functions, rtcFunctions } from "../../api/functions/index.ts";
import type { Header, TypeEntry } from "../../api/schema.ts";
import { typesByHeader } from "../../api/types/index.ts";
import { declareFunction, declareType, defineConstant, typesUsedBy } from "../c-declarations.ts";
import { banner } from "../symbols.ts";

const headers: readonly Header[] = [
  "driver_types.h",
  "texture_types.h",
  "surface_types.h",
  "library_types.h",
  "hip_runtime_api.h",
  "hip_deprecated.h",
  "hip_ext.h",
  "hip_gl_interop.h",
  "hiprtc.h",
];

function declareInOrder(types: Readonly<Record<string, TypeEntry>>): string[] {
  const pending = new Map(Object.entries(types));
  const declarations: string[] = [];
  const visit = (spelling: string): void => {
    const name = spelling.replace(/^const |\*+$/g, "");
    const type = pending.get(name);
    if (!type) return;
    pending.delete(name);
    typesUsedBy(type).forEach(visit);
    declarations.push(declareType(name, type));
  };
  Object.keys(types).forEach(visit);
  return declarations;
}

function headerText(header: Header): string {
  const declared = [...functions, ...rtcFunctions].filter(({ header: own = "hip_runtime_api.h" }) => own === header);
  const parts = [
    `${banner}#pragma once\n#include <hip/detail/api_macros.h>`,
    Object.entries(constantsByHeader[header] ?? {})
      .map(([name, constant]) => defineConstant(name, constant))
      .join("\n"),
    "ROSEHIP_BEGIN_C_API",
    ...declareInOrder(typesByHeader[header] ?? {}),
    ...declared.map(declareFunction),
    "ROSEHIP_END_C_API",
  ];
  return `${parts.join("\n\n")}\n`;
}

function versionText(): string {
  const lines = Object.entries(hipVersion).map(
    ([part, value]) => `#define HIP_VERSION_${part.toUpperCase()} ${value}\n`,
  );
  return `${banner}#pragma once\n${lines.join("")}`;
}

export function generate(): Record<string, string> {
  return {
    ...Object.fromEntries(headers.map((header) => [`include/hip/generated/${header}`, headerText(header)])),
    "include/hip/generated/hip_version.h": versionText(),
  };
}
