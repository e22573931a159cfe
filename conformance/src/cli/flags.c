#include "cli/flags.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

#include "common/spelling.h"

enum { MAX_JOBS = 256, MAX_FLAGS = 64 };

static void append(const char ***list, const char *value)
{
    size_t count = 0;

    while (*list && (*list)[count])
        count++;
    *list = xrealloc(*list, count + 2, sizeof(**list));
    (*list)[count] = value;
    (*list)[count + 1] = NULL;
}

size_t flag_count(const char *flag, const char *value, size_t max)
{
    uint64_t count = 0;

    if (!str_to_u64(str_from(value), max, &count) || count == 0)
        errx(EXIT_USAGE, "%s takes a whole number from 1 to %zu, not '%s'", flag, max, value);
    return count;
}

static double read_scale(const char *value)
{
    char *end = NULL;
    double scale = strtod(value, &end);

    if (*end || !(scale > 0 && scale <= TARGET_MAX_TIME_SCALE))
        errx(EXIT_USAGE, "--time-scale takes a number above 0, up to %d, not '%s'", TARGET_MAX_TIME_SCALE,
             value);
    return scale;
}

static void reject(const char *command, const char *word, const struct option *table)
{
    const char *names[MAX_FLAGS] = { 0 };

    for (size_t i = 0; table[i].name; i++)
        names[i] = table[i].name;
    const char *nearest = spelling_nearest(word + strspn(word, "-"), names);

    if (nearest)
        errx(EXIT_USAGE, "%s has no flag '%s'; did you mean --%s? See cellcheck %s --help", command, word,
             nearest, command);
    errx(EXIT_USAGE, "%s has no flag '%s'; see cellcheck %s --help", command, word, command);
}

int flags_next(struct flags *flags, int argc, char **argv, const struct option *table, const char *help,
               const char *sequel)
{
    for (;;) {
        int flag = getopt_long(argc, argv, ":hv", table, NULL);

        switch (flag) {
        case FLAG_CASES:
            append(&flags->cases, optarg);
            break;
        case FLAG_FILTER:
        case FLAG_SKIP:
            append(flag == FLAG_SKIP ? &flags->selection.skips : &flags->selection.filters, optarg);
            break;
        case FLAG_JOBS:
            flags->jobs = flag_count("--jobs", optarg, MAX_JOBS);
            break;
        case FLAG_TIME_SCALE:
            flags->time_scale = read_scale(optarg);
            break;
        case 'h':
            printf("%s%s", help, sequel ? sequel : "");
            exit(0);
        case ':':
            errx(EXIT_USAGE, "%s needs a value", argv[optind - 1]);
        case '?':
            reject(argv[0], argv[optind - 1], table);
            break;
        default:
            return flag;
        }
    }
}

void flags_clear(struct flags *flags)
{
    free(flags->cases);
    free(flags->selection.filters);
    free(flags->selection.skips);
}

const char *flags_operand(int argc, char **argv, int most)
{
    if (argc - optind > most)
        errx(EXIT_USAGE, "unexpected argument '%s'; see cellcheck %s --help", argv[optind + most], argv[0]);
    return optind < argc ? argv[optind] : NULL;
}

struct catalogue *flags_catalogue(const struct flags *flags)
{
    char *error = NULL;
    struct catalogue *catalogue = catalogue_load(flags->cases, &error);

    if (error)
        fprintf(stderr, "%s\n", error);
    free(error);
    return catalogue;
}
