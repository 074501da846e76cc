// Pi and the modules that it lends to extensions. Bundled to bytecode, they start in an eighth of the time.
// Bytecode has no import.meta, so the build reads the global piLoader, which the driver sets.
import * as core from "@earendil-works/pi-agent-core";
import * as ai from "@earendil-works/pi-ai/compat";
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import * as typebox from "typebox";
import * as compile from "typebox/compile";
import * as value from "typebox/value";

export const modules = {
  "@earendil-works/pi-agent-core": core,
  "@earendil-works/pi-ai": ai,
  "@earendil-works/pi-coding-agent": agent,
  "@earendil-works/pi-tui": tui,
  typebox,
  "typebox/compile": compile,
  "typebox/value": value,
};
