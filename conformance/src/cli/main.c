#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "bench/bench.h"
#include "cli/commands.h"
#include "common/log.h"
#include "common/spelling.h"
#include "gate/gate.h"
#include "matrix/matrix.h"
#include "probe/probe.h"
#include "report/report.h"
#include "target/interrupt.h"
#include "target/target.h"

static const struct command {
    const char *name, *purpose;
    int (*main)(int argc, char **argv);
    bool cleans_up; /* after Ctrl-C, by watching interrupt_latch() */
} commands[] = {
    { "run", "judge an agent or an SDK against a contract", run_main, true },
    { "bench", "time the first, second and later cells", bench_main, true },
    { "gate", "decide whether a release may ship", gate_main, false },
    { "probe", "find out what is at an address", probe_main, true },
    { "list", "list the cases, clauses or contracts", list_main, false },
    { "explain", "show a clause or a case", explain_main, false },
    { "matrix", "set SDK versions against agent generations", matrix_main, true },
    { "selftest", "show that the suite catches every fault", selftest_main, true },
    { "mutate", "show that the suite notices spoilt answers and requests", mutate_main, true },
    { "report", "merge shards, or set results side by side", report_main, false },
};

static void print_help(FILE *out)
{
    fputs("usage: cellcheck COMMAND [ARGUMENT]...\n\n"
          "Conformance and latency of the run_code call of code sandboxes.\n\n",
          out);
    for (size_t i = 0; i < COUNT(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].purpose);
    fputs("\n`cellcheck run` alone judges the reference agent. Each command has a --help.\n", out);
}

/* Every call under way has a socket and latches, which soon passes the customary 1,024 descriptors. */
static void allow_more_files(void)
{
    enum { ENOUGH = 16384 };
    struct rlimit files;

    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < ENOUGH) {
        files.rlim_cur = files.rlim_max < ENOUGH ? files.rlim_max : ENOUGH;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

int main(int argc, char **argv)
{
    const char *names[COUNT(commands) + 1] = { 0 };

    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_USAGE : 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("cellcheck " CELLCHECK_VERSION);
        return 0;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    allow_more_files();
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < COUNT(commands); i++) {
        names[i] = commands[i].name;
        if (strcmp(argv[1], names[i]) != 0)
            continue;
        if (commands[i].cleans_up)
            interrupt_watch();
        return commands[i].main(argc - 1, argv + 1);
    }
    log_line("unknown command '%s'%s", argv[1], spelling_hint(argv[1], names).text);
    return EXIT_USAGE;
}
