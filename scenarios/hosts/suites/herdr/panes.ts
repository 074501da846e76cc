// The stand-in Herdr's server: it holds the panes, each a local shell on a terminal.
import { parseArgs } from "node:util";

export interface Pane {
  pane_id: string;
  cwd: string;
  env: Record<string, string>;
  label?: string;
  screen: string;
  linesTyped: number;
}

export type Reply = { pane: Pane; error?: undefined } | { error: string };

export const prompt = "pane$ ";

class Panes {
  private readonly panes = new Map<string, Pane>();
  private readonly shells = new Map<string, Bun.Subprocess>();
  private count = 0;
  private focused: Pane;

  constructor(cwd: string) {
    this.focused = this.add(cwd, {});
  }

  // The first five are Herdr's own commands.
  obey([command, ...args]: string[]): Pane {
    const [id, ...words] = args;
    switch (command) {
      case "split":
        return this.split(args);
      case "run":
        return this.type(this.find(id), words.join(" ")); // Herdr quotes nothing
      case "rename":
        return Object.assign(this.find(id), { label: words.join(" ") });
      case "get":
        return this.find(id);
      case "close":
        return this.close(this.find(id));
      case "current":
        return this.focused;
      case "newest":
        return this.find(`w1:p${this.count}`);
      case "select":
        return (this.focused = this.find(id));
      case "restart":
        this.panes.forEach((pane) => this.hangUp(pane));
        return this.focused;
      default:
        throw new Error(`the stand-in herdr has no command pane ${command}`);
    }
  }

  private add(cwd: string, env: Record<string, string>): Pane {
    const pane = { pane_id: `w1:p${++this.count}`, cwd, env, screen: "", linesTyped: 0 };
    this.panes.set(pane.pane_id, pane);
    return pane;
  }

  private find(id = ""): Pane {
    const pane = this.panes.get(id);
    if (!pane) throw new Error(`there is no pane ${id}`);
    return pane;
  }

  private split(args: string[]): Pane {
    const text = { type: "string" } as const;
    const flag = { type: "boolean" } as const;
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: { pane: text, direction: text, ratio: text, cwd: text, env: { ...text, multiple: true }, current: flag, focus: flag, "no-focus": flag },
    });
    if (values.direction !== "right" && values.direction !== "down") throw new Error("pane split needs --direction right or down");
    const parent = this.find(values.pane ?? positionals[0] ?? this.focused.pane_id);
    const env = (values.env ?? []).map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)] as const);
    const pane = this.add(values.cwd ?? parent.cwd, Object.fromEntries(env));
    if (values.focus) this.focused = pane;
    return pane;
  }

  private type(pane: Pane, line: string): Pane {
    let shell = this.shells.get(pane.pane_id);
    if (!shell) {
      shell = Bun.spawn(["sh", "-i"], {
        cwd: pane.cwd,
        env: { ...process.env, ...pane.env, HERDR_PANE_ID: pane.pane_id, PS1: prompt, TERM: "dumb", NO_COLOR: "1" },
        terminal: { cols: 500, rows: 40, data: (_, bytes) => void (pane.screen += Buffer.from(bytes).toString()) },
      });
      this.shells.set(pane.pane_id, shell);
    }
    shell.terminal?.write(`${line}\r`);
    pane.linesTyped++;
    return pane;
  }

  private hangUp(pane: Pane): void {
    this.shells.get(pane.pane_id)?.terminal?.close();
    this.shells.get(pane.pane_id)?.kill("SIGHUP");
    this.shells.delete(pane.pane_id);
    Object.assign(pane, { screen: "", linesTyped: 0 });
  }

  private close(pane: Pane): Pane {
    this.hangUp(pane);
    this.panes.delete(pane.pane_id);
    return pane;
  }
}

if (import.meta.main) {
  const panes = new Panes(process.cwd());
  Bun.serve({
    unix: process.argv[2] ?? "",
    async fetch(request) {
      try {
        return Response.json({ pane: panes.obey((await request.json()) as string[]) } satisfies Reply);
      } catch (error) {
        return Response.json({ error: (error as Error).message } satisfies Reply);
      }
    },
  });
  console.log("ready");
}
