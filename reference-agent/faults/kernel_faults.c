/* Faults that imitate a badly set up kernel, by changing the code that it is given. */
#include "common/json.h"
#include "faults/layer.h"

void prefix_code(struct tap *tap)
{
    tap->request.code = text_join(tap->arena, str_from(tap->layer->fault->to), tap->request.code);
}

static void prefix_after_restart(struct tap *tap)
{
    if (tap->layer->restarts > 0)
        prefix_code(tap);
}

void replace_in_code(struct tap *tap)
{
    const struct fault *fault = tap->layer->fault;

    tap->request.code = text_replace(tap->arena, tap->request.code, fault->from, fault->to);
}

/* Hands the code, as a string, to the function `to`. */
static void evaluate_code(struct tap *tap)
{
    json_t *code = json_text(tap->request.code);
    char *literal = arena_adopt(tap->arena, must(json_dumps(code, JSON_ENCODE_ANY)));

    tap->request.code = str_from(arena_printf(tap->arena, "%s(%s)", tap->layer->fault->to, literal));
    json_decref(code);
}

const struct fault kernel_faults[] = {
    { "bash-errexit", "A bash cell stops at its first failing command.", .cell = prefix_code,
      .language = "bash", .to = "set -e\n" },

    { "await-ignored", "Deno does not wait at `await`.", .cell = replace_in_code, .language = "javascript",
      .from = "await ", .to = "" },
    { "types-not-stripped", "TypeScript is run as plain JavaScript.", .cell = evaluate_code,
      .language = "typescript", .to = "(0, eval)" },
    { "node-imports-broken", "Deno cannot import `node:` modules.", .cell = replace_in_code,
      .language = "javascript", .from = "node:", .to = "node:missing/" },
    { "deno-restricted", "Deno may not use the network, write files or start programs.", .cell = prefix_code,
      .language = "javascript",
      .to = "for (const name of ['net', 'write', 'run']) Deno.permissions.revokeSync({ name });\n" },

    { "plain-python", "Python cells get no magics, shell escapes, top-level await or last value.",
      .cell = evaluate_code, .language = "python", .to = "exec" },
    { "namespace-polluted", "The warm-up's imports are left in Python's namespace.", .cell = prefix_code,
      .language = "python", .to = "import numpy, pandas, matplotlib, numpy as np, pandas as pd\n" },
    { "stack-cold", "pandas and pyplot are not loaded when a Python cell starts.", .cell = prefix_code,
      .language = "python",
      .to = PYTHON("import sys\nfor name in ('pandas', 'matplotlib.pyplot'): sys.modules.pop(name, None)") },
    { "history-file", "Python keeps a history file.", .cell = prefix_code, .language = "python",
      .to = PYTHON("import pathlib\n"
                   "history = shell.history_manager\n"
                   "history.enabled, history.hist_file = True, pathlib.Path('history.sqlite').absolute()\n"
                   "history.hist_file.touch()") },
    { "cwd-lost-on-restart", "After a restart, Python cells run in the root directory.",
      .cell = prefix_after_restart, .language = "python", .to = PYTHON("import os\nos.chdir('/')") },
    { "fixed-seed", "Every Python kernel starts from the same random state.", .cell = prefix_code,
      .language = "python",
      .to = PYTHON("import random, numpy\n"
                   "if not hasattr(shell, 'seeded'):\n"
                   "    shell.seeded = random.seed(0), numpy.random.seed(0)") },
    { "resume-no-reseed", "gRPC: Python's random state survives `resume`.", .cell = prefix_code,
      .language = "python",
      .to = PYTHON("import random, numpy\n"
                   "def keep(*_): shell.kept = random.getstate(), numpy.random.get_state()\n"
                   "if hasattr(shell, 'kept'):\n"
                   "    random.setstate(shell.kept[0]), numpy.random.set_state(shell.kept[1])\n"
                   "else:\n"
                   "    shell.events.register('post_run_cell', keep)") },
    { 0 },
};
