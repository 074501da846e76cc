import { posix } from "node:path";
import { FileSystem, FsError } from "@deepseek-ai/dsh-fs";
import { send } from "./api.ts";
import type Box from "./box.ts";

interface Target {
  targetKey: string;
}

interface Guard {
  kind?: string;
  version?: string;
}

export default class Files extends FileSystem {
  static inject = ["createos"];

  get box(): Box {
    return this.ctx.createos;
  }

  async resolve(path: string) {
    const displayPath = posix.resolve(path);
    return { displayPath, targetKey: (await this.box.shell('realpath -m "$1"', displayPath)).slice(0, -1) };
  }

  processPath(target: Target): string {
    return target.targetKey;
  }

  async stat({ targetKey }: Target) {
    const version = (await this.box.shell(`test ! -e "$1" || stat -c '%F %i %s %y' "$1"`, targetKey)).trim();
    return version ? { version, type: version.startsWith("regular") ? "file" : "directory" } : undefined;
  }

  async listDir({ targetKey }: Target) {
    const lines = await this.box.shell(`find "$1" -mindepth 1 -maxdepth 1 -printf '%f/%y\\n' | LC_ALL=C sort`, targetKey);
    return lines.split("\n").filter(Boolean).map((line) => ({ name: line.slice(0, -2), type: line.endsWith("d") ? "directory" : "file" }));
  }

  async transfer(method: string, path: string, text?: string): Promise<Response> {
    return send(method, `/${await this.box.id}/files?path=${encodeURIComponent(path)}`, text);
  }

  async readBytes(target: Target, _signal?: AbortSignal, limit = Infinity): Promise<Uint8Array> {
    if ((await this.stat(target))?.type !== "file") throw new FsError("that is no file", "FS_NOT_REGULAR_FILE");
    const bytes = await (await this.transfer("GET", target.targetKey)).bytes();
    if (bytes.length > limit) throw new FsError("the file is too large", "FS_TOO_LARGE");
    return bytes;
  }

  async readText(target: Target): Promise<string> {
    const text = Buffer.from(await this.readBytes(target)).toString();
    if (text.includes("\0") || text.includes("\ufffd")) throw new FsError("that is no text", "FS_NOT_TEXT");
    return text;
  }

  async streamText(target: Target) {
    return ReadableStream.from([await this.readText(target)]);
  }

  async writeText(target: Target, text: string, guard?: Guard): Promise<void> {
    const seen = await this.stat(target);
    if (guard?.kind === "createIfAbsent" && seen) throw new FsError("the file exists", "FS_NOT_OBSERVED");
    if (guard?.version && guard.version !== seen?.version) throw new FsError("the file has changed", "FS_STALE_VERSION");
    const draft = `${target.targetKey}.draft`;
    await this.box.shell('mkdir -p "$1"', posix.dirname(draft));
    try {
      await this.transfer("PUT", draft, text);
      await this.box.shell('test ! -e "$2" || chmod --reference "$2" "$1"; mv "$1" "$2"', draft, target.targetKey);
    } finally {
      await this.box.shell('rm -f "$1"', draft);
    }
  }

  async editText(target: Target, edit: { oldString: string; newString: string; replaceAll: boolean }, guard?: Guard): Promise<void> {
    const parts = (await this.readText(target)).split(edit.oldString);
    if (parts.length === 1) throw new FsError("nothing matches", "FS_EDIT_NOT_FOUND");
    if (parts.length > 2 && !edit.replaceAll) throw new FsError("several match", "FS_AMBIGUOUS_EDIT");
    await this.writeText(target, parts.join(edit.newString), guard);
  }
}
