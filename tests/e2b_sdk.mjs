// E2B's JavaScript SDK against the agent that its three variables name. test_e2b_sdks.py runs it.
import assert from "node:assert/strict";
import process from "node:process";
import { CommandExitError, NotFoundError, Sandbox, TimeoutError } from "@e2b/code-interpreter";

const sandbox = await Sandbox.create({ envs: { GREETING: "it's é" } });
const printed = async (code, options) => (await sandbox.runCode(code, options)).logs.stdout.join("");

assert.equal(await printed("import os; print(os.environ['GREETING'])"), "it's é\n");
assert.equal(await printed("echo $GREETING", { language: "bash", envs: { GREETING: "call" } }), "call\n");
assert.equal((await sandbox.runCode("const n: number = 21; n * 2", { language: "ts" })).text, "42");
assert.equal(await printed("print('😀' * 100_000)"), "😀".repeat(100_000) + "\n");
assert.equal((await sandbox.runCode("1 / 0")).error.name, "ZeroDivisionError");

const plot = await sandbox.runCode("import matplotlib.pyplot as plt; plt.plot([1, 2], [3, 4]); plt.show()");
assert.equal(plot.results[0].chart.type, "line");
assert.ok(plot.results[0].png);

await assert.rejects(sandbox.runCode("import time; time.sleep(600)", { timeoutMs: 1000 }), TimeoutError);
assert.equal((await sandbox.runCode("plt.__name__")).text, "matplotlib.pyplot");

const context = await sandbox.createCodeContext({ language: "javascript", cwd: "/tmp" });
assert.deepEqual((await sandbox.listCodeContexts()).at(-1), context);
await sandbox.restartCodeContext(context);
assert.equal(await printed("console.log(process.cwd())", { context }), "/tmp\n");
await sandbox.removeCodeContext(context);
await assert.rejects(sandbox.runCode("1", { context }), NotFoundError);

const again = await Sandbox.connect(sandbox.sandboxId);
assert.equal((await again.commands.run("echo $GREETING")).stdout, "it's é\n");
await assert.rejects(again.commands.run("exit 3"), (error) => error instanceof CommandExitError && error.exitCode === 3);

await sandbox.files.write([
  { path: "a/é.txt", data: "one" },
  { path: "a/b.bin", data: new Uint8Array([0, 255]).buffer },
]);
await sandbox.files.write("a/streamed", new Blob(["two"]).stream(), { gzip: true });
assert.equal(await printed("print(open('a/é.txt').read(), open('a/streamed').read())"), "one two\n");
assert.deepEqual(await sandbox.files.read("a/b.bin", { format: "bytes" }), new Uint8Array([0, 255]));
assert.deepEqual((await sandbox.files.list("a")).map(({ size }) => size), [2, 3, 3]);

assert.equal(await sandbox.isRunning(), true);
await sandbox.kill();
assert.equal(await sandbox.isRunning(), false);
console.log("done");
// The SDK leaves its 60 s request timer running after a refused runCode.
process.exit(0);
