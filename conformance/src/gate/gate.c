#include "gate/gate.h"

#include <getopt.h>
#include <stdio.h>

#include "common/buffer.h"
#include "common/log.h"
#include "gate/judge.h"
#include "report/document.h"
#include "target/target.h"

static const char HELP[] =
    "Usage: cellcheck gate DIR [--baseline DIR] [--policy FILE]\n"
    "Decides from DIR's result.json and bench.json whether a release may ship.\n"
    "\n"
    "  --baseline DIR   the same files of the last good release\n"
    "  --policy FILE    latency budgets and thresholds\n"
    "\n"
    "Exit status: 0 it may; 1 it has a new failure; 2 bad usage or file; 3 too little was measured;\n"
    "4 it is slower than the policy allows.\n";

static int judge(const struct policy *policy, const struct documents *now, const struct documents *then)
{
    struct reasons reasons = { 0 };
    struct evbuffer *out = buffer_new();

    judge_cases(&reasons, policy, now->result, then->result);
    if (judge_speed(&reasons, policy, now, then) == 0 && !now->result)
        reasons_add(&reasons, REASON_UNMEASURED,
                    "nothing was judged; give a baseline or budgets, or use `bench --vs`");
    int status = reasons_conclude(&reasons, out);
    char *text = buffer_finish(out);
    fputs(text, stdout);
    free(text);
    return status;
}

static int judge_folders(const char *dir, const char *baseline, const char *policy_path)
{
    struct arena *arena = arena_new();
    struct documents now = { 0 }, then = { 0 };
    struct policy policy;
    const char *error = policy_load(arena, policy_path, &policy);
    int status = EXIT_USAGE;

    if (error)
        log_line("%s", error);
    else if (documents_read(dir, &now) && (!baseline || documents_read(baseline, &then)))
        status = judge(&policy, &now, &then);
    documents_free(&now);
    documents_free(&then);
    arena_free(arena);
    return status;
}

int gate_main(int argc, char **argv)
{
    static const struct option flags[] = {
        { "baseline", required_argument, NULL, 'b' },
        { "policy", required_argument, NULL, 'p' },
        { "help", no_argument, NULL, 'h' },
        { 0 },
    };
    const char *baseline = NULL, *policy = NULL;

    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'b')
            baseline = optarg;
        else if (flag == 'p')
            policy = optarg;
        else
            return flag == 'h' ? fputs(HELP, stdout) < 0 : EXIT_USAGE;
    }
    if (argc - optind != 1) {
        fputs(HELP, stderr);
        return EXIT_USAGE;
    }
    return judge_folders(argv[optind], baseline, policy);
}
