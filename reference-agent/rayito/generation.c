#include "rayito/generation.h"

#include "common/buffer.h"
#include "common/mem.h"

#define VERSION(rayd) rayd "+cellcheck-" CELLCHECK_VERSION

static const struct generation generations[] = {
    { .name = "0.1", .version = VERSION("0.1.0"), .languages = { "python" } },
    { .name = "0.2",
      .version = VERSION("0.2.0"),
      .execute_has_language = true,
      .languages = { "python", "bash", "javascript" },
      .never_installed = "javascript" },
    { .name = "0.3",
      .version = VERSION("0.3.2"),
      .execute_has_language = true,
      .health_has_lifecycle = true },
};

const struct generation *generation_find(const char *name)
{
    size_t i = 0;

    while (i < COUNT(generations) - 1 && !str_is(str_from(name), generations[i].name))
        i++;
    return &generations[i];
}

bool generation_knows(const struct generation *generation, struct str language)
{
    for (const char *const *name = generation->languages; *name; name++)
        if (str_is(language, *name))
            return true;
    return !generation->languages[0];
}

char *generation_language_rule(const struct generation *generation, const struct sandbox *sandbox)
{
    struct evbuffer *text = buffer_new();
    size_t count;
    const struct language *languages = sandbox_languages(sandbox, &count);

    evbuffer_add_printf(text, "language must be one of");
    for (size_t i = 0; generation->languages[i]; i++)
        evbuffer_add_printf(text, "%s %s", i ? "," : "", generation->languages[i]);
    for (size_t i = 0; !generation->languages[0] && i < count; i++)
        evbuffer_add_printf(text, "%s %s", i ? "," : "", languages[i].name);
    return buffer_finish(text);
}
