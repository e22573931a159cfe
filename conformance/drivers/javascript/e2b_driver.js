// The `@e2b/code-interpreter` package, which is loaded from the folder named on the command line.
// docs/sdks.md describes the protocol. A driver only reports what happened; the harness judges it.
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";

/** @typedef {Record<string, any>} Json */

const PACKAGE = "@e2b/code-interpreter";
// Earlier releases send only envd's traffic to E2B_SANDBOX_URL, and cells to E2B's domain.
const FIRST_TO_READ_SANDBOX_URL = "2.7";
const FORMATS = "text html markdown latex json javascript png jpeg svg pdf data chart extra".split(" ");
// Past these, what the callbacks saw is not reported beside the returned execution.
const MAX_ECHOED_CHARACTERS = 65536;
const MAX_ECHOED_RESULTS = 16;
// The first class that an error is an instance of gives its neutral kind.
const KINDS = {
  InvalidArgumentError: "invalid_argument",
  NotFoundError: "not_found",
  RateLimitError: "resource_exhausted",
  AuthenticationError: "unauthenticated",
  TimeoutError: "timeout",
  SandboxError: "sdk_error",
};

const require = createRequire(join(process.argv[2], "package.json"));
const sdk = require(PACKAGE);
/** @type {{version: string}} */
const { version } = require(join(process.argv[2], "node_modules", PACKAGE, "package.json"));
/** @type {any} */
let sandbox;

/** @param {Json} message */
function send(message) {
  process.stdout.write(JSON.stringify(message) + "\n");
}

/**
 * `connect` learns the sandbox's tokens from E2B's cloud, so a server on loopback stands in for it.
 * @param {Json} request
 */
async function connect({ url, token, headers, sandbox_id }) {
  const given = new Headers(headers);
  const details = {
    sandboxID: given.get("e2b-sandbox-id") ?? sandbox_id,
    templateID: "cellcheck",
    clientID: "cellcheck",
    envdVersion: "0.5.0",
    envdAccessToken: given.get("x-access-token") ?? token,
    trafficAccessToken: given.get("e2b-traffic-access-token") ?? token,
  };
  const api = createServer((_, response) => {
    response.writeHead(200, { "Content-Type": "application/json", Connection: "close" });
    response.end(JSON.stringify(details));
  });
  await new Promise((listening) => api.listen(0, "127.0.0.1", () => listening(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (api.address());
  Object.assign(process.env, {
    E2B_API_URL: `http://127.0.0.1:${port}`,
    E2B_API_KEY: "e2b_" + "0".repeat(40),
    E2B_SANDBOX_URL: url,
  });
  try {
    sandbox = await sdk.Sandbox.connect(details.sandboxID);
  } finally {
    api.close();
  }
  if (version.localeCompare(FIRST_TO_READ_SANDBOX_URL, "en", { numeric: true }) < 0)
    Object.defineProperty(sandbox, "jupyterUrl", { value: url });
}

/** @param {Json} result */
const reportResult = (result) => ({
  ...Object.fromEntries(FORMATS.map((name) => [name, result[name] ?? undefined])),
  is_main: result.isMainResult,
});
/** @param {Json} error */
const reportError = ({ name, value, traceback }) => ({ name, value, traceback });
/** @param {Json} context */
const reportContext = ({ id, language, cwd }) => ({ id, language, cwd });
/** @param {Json} result */
const reportCommand = ({ stdout, stderr, exitCode }) => ({ stdout, stderr, exit_code: exitCode });

/** @param {any} error */
function describe(error) {
  if (error instanceof sdk.CommandExitError) return reportCommand(error);
  const kind = Object.entries(KINDS).find(([name]) => sdk[name] && error instanceof sdk[name]);
  const message = String(error.message);
  const status = message.includes("likely due to sandbox timeout") ? 502 : /^[45]\d\d\b/.exec(message)?.[0];
  return {
    raised: kind?.[1] ?? "foreign_error",
    exception: error.constructor.name,
    message,
    status: status && Number(status),
  };
}

/**
 * One call on the SDK, and how to report its value or what had arrived before it threw.
 * @typedef {{perform(): Promise<any>, report?(value: any): Json, partial?(): Json}} Call
 */

/**
 * @param {Json} request
 * @returns {Call}
 */
function run({ id, code, language, context, envs, timeout_ms, notify }) {
  /** @type {{stdout: Json[], stderr: Json[], results: Json[], errors: Json[]}} */
  const seen = { stdout: [], stderr: [], results: [], errors: [] };
  /** @param {Json[]} list */
  const collect = (list) => (/** @type {Json} */ item) => {
    list.push(item);
    if (notify) send({ id, event: "output" });
    notify = false;
  };
  const heard = () => ({
    stdout: seen.stdout.map((message) => message.line).join(""),
    stderr: seen.stderr.map((message) => message.line).join(""),
    results: seen.results.map(reportResult),
    errors: seen.errors.map(reportError),
  });
  const options = {
    language,
    envs,
    context: context === undefined ? undefined : { id: context },
    timeoutMs: timeout_ms,
    onStdout: collect(seen.stdout),
    onStderr: collect(seen.stderr),
    onResult: collect(seen.results),
    onError: collect(seen.errors),
  };
  return {
    perform: () => sandbox.runCode(code, options),
    partial: heard,
    report({ logs, results, error, executionCount }) {
      const callbacks = heard();
      const size = callbacks.stdout.length + callbacks.stderr.length;
      return {
        stdout: logs.stdout.join(""),
        stderr: logs.stderr.join(""),
        results: results.map(reportResult),
        error: error && reportError(error),
        count: executionCount,
        callbacks: size <= MAX_ECHOED_CHARACTERS && results.length <= MAX_ECHOED_RESULTS ? callbacks : null,
      };
    },
  };
}

/** @type {Record<string, (request: Json) => Call>} */
const OPERATIONS = {
  connect: (request) => ({ perform: () => connect(request) }),
  disconnect: () => ({ perform: async () => (sandbox = null) }),
  run,
  create_context: ({ language, cwd }) => ({
    perform: () => sandbox.createCodeContext({ language, cwd }),
    report: (made) => ({ context: reportContext(made) }),
  }),
  list_contexts: () => ({
    perform: () => sandbox.listCodeContexts(),
    report: (found) => ({ contexts: found.map(reportContext) }),
  }),
  restart_context: ({ context }) => ({ perform: () => sandbox.restartCodeContext(context) }),
  remove_context: ({ context }) => ({ perform: () => sandbox.removeCodeContext(context) }),
  command: ({ command, envs, cwd, timeout_ms }) => ({
    perform: () => sandbox.commands.run(command, { envs, cwd, timeoutMs: timeout_ms }),
    report: reportCommand,
  }),
};

/** @param {Json} request */
async function answer(request) {
  const call = OPERATIONS[request.op](request);
  const start = process.hrtime.bigint();
  const [outcome] = await Promise.allSettled([call.perform()]);
  const elapsed_ns = Number(process.hrtime.bigint() - start);
  const found =
    outcome.status === "fulfilled"
      ? call.report?.(outcome.value)
      : { ...call.partial?.(), ...describe(outcome.reason) };
  send({ id: request.id, elapsed_ns, ...found });
}

// Whatever the SDK prints goes to stderr, where it cannot break a reply.
console.log = console.info = console.debug = console.error;
send({
  protocol: 1,
  sdk: PACKAGE,
  version,
  family: "e2b",
  dialect: "http",
  capabilities: ["envs", "language", "contexts", "commands"].concat(
    sdk.Sandbox.prototype.removeCodeContext ? ["manage-contexts"] : [],
  ),
});
// readline would also end a line at U+2028, but the harness escapes all that is not ASCII.
createInterface({ input: process.stdin })
  .on("line", (line) => answer(JSON.parse(line)))
  .on("close", () => process.exit(0));
