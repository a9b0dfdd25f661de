import { messageOf } from "../../lib/json.ts";
import { type Finding, ok, warning } from "./findings.ts";

const PATIENCE_S = 20;

/** Runs a program for `doctor`. `failure` says why it did not start, or did not end well. */
export async function runProgram(
  [program, ...args]: string[],
  input = "",
  env: Record<string, string> = {},
): Promise<{ stdout: string; stderr: string; failure?: string }> {
  const signal = AbortSignal.timeout(PATIENCE_S * 1000);
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  try {
    const child = new Deno.Command(program, { args, env, signal, ...pipes }).spawn();
    const [{ code, stdout, stderr }] = await Promise.all([
      child.output(),
      // A program may end without reading; its exit code then tells more than the broken pipe.
      Promise.allSettled([new Blob([input]).stream().pipeTo(child.stdin)]),
    ]);
    const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).trim();
    const said = text(stderr).slice(0, 200);
    const failure = signal.aborted
      ? `no answer in ${PATIENCE_S} s`
      : `exit code ${code}. ${said}`.trim();
    return { stdout: text(stdout), stderr: said, failure: code === 0 ? undefined : failure };
  } catch (error) {
    return { stdout: "", stderr: "", failure: messageOf(error) };
  }
}

/** Asks the host on PATH for its version. */
export async function checkVersion(
  host: string,
  title: string,
): Promise<{ installed?: string; finding: Finding }> {
  const { stdout, failure } = await runProgram([host, "--version"]);
  const installed = /\d+\.\d+\.\d+(-[\w.]+)?/.exec(stdout)?.[0];
  const finding = installed ? ok(`${title} ${installed} is on PATH`) : warning(
    `"${host} --version" gives no version: ${failure ?? stdout}`,
    `Put ${host} on PATH, unless you start it in another way`,
  );
  return { installed, finding };
}
