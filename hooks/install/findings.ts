import { printable } from "../../lib/printable.ts";

/** One line of `doctor`'s report. Only `broken` makes it exit 1. */
export interface Finding {
  level: "ok" | "warning" | "broken";
  text: string;
  fix?: string;
}

export const ok = (text: string): Finding => ({ level: "ok", text });
export const warning = (text: string, fix: string): Finding => ({ level: "warning", text, fix });
export const broken = (text: string, fix: string): Finding => ({ level: "broken", text, fix });

export function renderFindings(findings: Finding[]): string {
  return findings
    .flatMap(({ level, text, fix }) => [
      `  ${level.padEnd(9)}${text}`,
      ...fix ? [`${" ".repeat(11)}Fix: ${fix}`] : [],
    ])
    .map(printable).join("\n");
}
