// What `ctx` and the host that it starts share: their folders, and the wording of a failure.
import { homedir } from "node:os";
import { join } from "node:path";

export const home = join(homedir(), ".dsh");
export const profile = join(home, "profiles", "meshcheck");
export const socket = join(home, "socket");

/** One line, without stack frames or the ids that differ from run to run. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const code = "code" in error && typeof error.code === "string" ? ` (${error.code})` : "";
  return (error.message + code)
    .replaceAll(/\n\s+at .*/g, "")
    .replaceAll(/\s*\n\s*/g, " ")
    .replaceAll(/\b(pty_|proc_|sb-)[\w-]{22,26}/g, "$1…");
}

/** Runs a program's body, and ends a failure with one line on stderr. */
export async function main(body: () => Promise<void>): Promise<void> {
  const fail = (error: unknown) => {
    console.error(explain(error));
    process.exit(1);
  };
  process.on("uncaughtException", fail);
  await body().catch(fail);
}
