#include "target/options.h"

#include <err.h>
#include <string.h>

#include "common/buffer.h"
#include "target/target.h"

const char target_flags_help[] =
    "  --contract NAME       judge by rayito-0.1, rayito-0.2, rayito-0.3, e2b or cube\n"
    "  --dialect grpc|http   the reference agent in one dialect only\n"
    "  --image NAME|FILE     the reference agent's image: poly, base, poly-cold, poly-prestart, poly-r\n"
    "                        or poly-stock\n"
    "  --emulate NAME        the reference agent as 0.1, 0.2, e2b or cube\n"
    "  --fault NAME          make the reference agent, or a driver, misbehave; may be repeated\n"
    "  --feature NAME        declare a further feature, such as network; may be repeated\n"
    "  --sdk NAME[@VERSION]  go through a real SDK\n"
    "  --sdk-command LINE    go through your own driver\n"
    "  --token-file FILE     the token of a URL; by default $CELLCHECK_TOKEN\n"
    "  --ca-file FILE        trust this authority in place of the system's\n"
    "  --disposable          an existing sandbox may be disturbed\n";

static void append(const char **list, const char *value)
{
    size_t count = 0;

    while (list[count])
        count++;
    if (count == TARGET_MAX_REPEATS)
        errx(EXIT_USAGE, "a flag may be repeated %d times at most", TARGET_MAX_REPEATS);
    list[count] = value;
}

bool target_flag(struct target_options *options, int flag, const char *value)
{
    const struct {
        int flag;
        const char **text;
    } texts[] = {
        { FLAG_CONTRACT, &options->contract },
        { FLAG_DIALECT, &options->dialect },
        { FLAG_IMAGE, &options->image },
        { FLAG_EMULATE, &options->emulate },
        { FLAG_SDK, &options->sdk },
        { FLAG_SDK_COMMAND, &options->sdk_command },
        { FLAG_TOKEN_FILE, &options->token_file },
        { FLAG_CA_FILE, &options->ca_file },
    };

    for (size_t i = 0; i < COUNT(texts); i++)
        if (flag == texts[i].flag)
            *texts[i].text = value;
    if (flag == FLAG_FAULT || flag == FLAG_FEATURE)
        append(flag == FLAG_FAULT ? options->faults : options->features, value);
    if (flag == FLAG_DISPOSABLE)
        options->disposable = true;
    return flag >= FLAG_CONTRACT && flag <= FLAG_DISPOSABLE;
}

/* The target flag that `text` starts with, as FLAG=VALUE or as a FLAG that takes none. */
static const struct option *leading_flag(const char *text)
{
    static const struct option flags[] = { TARGET_FLAGS };
    struct str name = { text, strcspn(text, "=,") };

    for (size_t i = 0; i < COUNT(flags); i++)
        if (str_is(name, flags[i].name) && (text[name.len] == '=') == (flags[i].has_arg == required_argument))
            return &flags[i];
    return NULL;
}

void target_parse(struct arena *arena, const char *spec, struct target_options *options)
{
    char *text = arena_dup(arena, str_from(spec));

    options->name = text;
    /* A comma that no flag follows is part of a path or a value. */
    for (char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        const struct option *flag = leading_flag(comma + 1);

        if (flag) {
            *comma = '\0';
            target_flag(options, flag->val, flag->has_arg ? comma + strlen(flag->name) + 2 : NULL);
        }
    }
}

void argument_add(struct evbuffer *line, const char *flag, const char *value)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@,+";

    if (!value)
        return;
    const char *quote = *value && !value[strspn(value, safe)] ? "" : "'";

    evbuffer_add_printf(line, " %s%s%s", flag ? flag : "", flag ? " " : "", quote);
    for (; *value; value++)
        buffer_add(line, *value == '\'' ? STR("'\\''") : (struct str){ value, 1 });
    buffer_add(line, str_from(quote));
}

char *target_arguments(const struct target_options *options)
{
    struct evbuffer *line = buffer_new();

    argument_add(line, NULL, options->name);
    argument_add(line, "--contract", options->contract);
    argument_add(line, "--image", options->image);
    argument_add(line, "--emulate", options->emulate);
    for (size_t i = 0; options->faults[i]; i++)
        argument_add(line, "--fault", options->faults[i]);
    for (size_t i = 0; options->features[i]; i++)
        argument_add(line, "--feature", options->features[i]);
    argument_add(line, "--sdk", options->sdk);
    argument_add(line, "--sdk-command", options->sdk_command);
    argument_add(line, "--token-file", options->token_file);
    argument_add(line, "--ca-file", options->ca_file);
    argument_add(line, NULL, options->disposable ? "--disposable" : NULL);
    return buffer_finish(line);
}
