#include "fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>

#include "common/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz(size > 0 ? (struct str){ (const char *)data, size } : STR(""));
    return 0;
}

void fuzz_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

size_t fuzz_choice(struct str *input, size_t count)
{
    if (input->len == 0)
        return 0;
    input->len--;
    return (uint8_t)(*input->ptr++ - '0') % count;
}

struct str fuzz_field(struct str *input, char separator)
{
    const char *end = memchr(input->ptr, separator, input->len);
    struct str field = { input->ptr, end ? (size_t)(end - input->ptr) : input->len };
    size_t taken = field.len + (end != NULL);

    *input = (struct str){ input->ptr + taken, input->len - taken };
    return field;
}

static void remove_folder(void)
{
    folder_remove(fuzz_folder());
}

const char *fuzz_folder(void)
{
    static char name[] = "/tmp/cellcheck-fuzz-XXXXXX";
    static const char *folder;

    if (!folder) {
        folder = must(mkdtemp(name));
        atexit(remove_folder);
    }
    return folder;
}

void fuzz_store(const char *name, struct str content)
{
    char *path = xasprintf("%s/%s", fuzz_folder(), name);
    FILE *file = must(fopen(path, "w"));

    REQUIRE(fwrite(content.ptr, 1, content.len, file) == content.len && fclose(file) == 0);
    free(path);
}
