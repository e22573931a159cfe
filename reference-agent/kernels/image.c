#include "kernels/image.h"

#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/log.h"
#include "common/paths.h"
#include "common/yaml/yaml.h"
#include "kernels/template.h"

#define SYSTEM_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

enum { LANGUAGE_MAX_CHARS = 32, SNIPPET_MAX_BYTES = 1 << 20 };

static const char *folder_of(struct arena *arena, const char *path)
{
    char *resolved = arena_adopt(arena, realpath(path, NULL));

    return resolved ? dirname(resolved) : ".";
}

/* Fills the placeholders that are the same for every kernel. */
static const char *fill(struct arena *arena, const struct yaml *node)
{
    const char *text = yaml_text(node, NULL);

    if (!text)
        return "";
    return arena_adopt(arena, FILL(text, "{here}", folder_of(arena, node->file->path), "{data}",
                                   arena_adopt(arena, path_data(".")), "{bin}",
                                   arena_adopt(arena, path_program(".")), "{kernels}",
                                   arena_adopt(arena, path_kernels(".")), "{cache}",
                                   arena_adopt(arena, path_home("cache"))));
}

static const char *find_program(const struct image *image, const char *name)
{
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? name : NULL;
    for (char *rest = arena_dup(image->arena, str_from(image->path)); rest;) {
        const char *path = arena_printf(image->arena, "%s/%s", strsep(&rest, ":"), name);

        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

/* Its first item is NULL if the program is not installed. */
static const char **read_argv(const struct image *image, const struct yaml *node)
{
    const char **argv = arena_alloc(image->arena, yaml_length(node) + 1, sizeof(*argv));

    for (size_t i = 0; i < yaml_length(node); i++)
        argv[i] = fill(image->arena, yaml_item(node, i));
    if (argv[0])
        argv[0] = find_program(image, argv[0]);
    else
        yaml_fail(node, "argv is empty");
    return argv;
}

static const char **read_env(struct arena *arena, const struct yaml *node)
{
    const struct yaml *map = yaml_map(node, NULL);
    size_t count = map ? map->count : 0;
    const char **env = arena_alloc(arena, 2 * count + 1, sizeof(*env));

    for (size_t i = 0; i < count; i++) {
        env[2 * i] = map->keys[i]->text.ptr;
        env[2 * i + 1] = fill(arena, map->items[i]);
    }
    return env;
}

static const char *read_setup(struct arena *arena, const struct yaml *kernel)
{
    const struct yaml *file = yaml_get(kernel, "setup_file");
    size_t len;

    if (!file)
        return yaml_text(yaml_get(kernel, "setup"), NULL);
    if (yaml_get(kernel, "setup"))
        yaml_fail(file, "give setup or setup_file, not both");

    const char *code = arena_adopt(arena, file_read(fill(arena, file), SNIPPET_MAX_BYTES, &len));

    if (!code)
        yaml_fail(file, "cannot read %s: %s", fill(arena, file), strerror(errno));
    return code;
}

static void read_variables(struct kernel_spec *spec, const struct yaml *node)
{
    if (node && node->kind == YAML_SCALAR) {
        spec->vars_in_metadata = yaml_choice(node, "way to pass variables", YAML_KEYS("metadata"), -1) == 0;
        return;
    }
    node = yaml_map(node, YAML_KEYS("set", "restore"));
    spec->set_var = yaml_text(yaml_need(node, "set"), NULL);
    spec->restore_vars = yaml_text(yaml_need(node, "restore"), NULL);
}

static bool has_files(struct arena *arena, const struct yaml *patterns)
{
    bool found = true;

    for (size_t i = 0; found && i < yaml_length(patterns); i++) {
        glob_t matches;

        found = glob(fill(arena, yaml_item(patterns, i)), GLOB_BRACE, NULL, &matches) == 0;
        globfree(&matches);
    }
    return found;
}

static void read_kernel(struct image *image, size_t index, const struct yaml *entry, const struct yaml *node)
{
    struct kernel_spec *spec = &image->kernels[index];
    struct language *language = &image->languages[index];

    node = yaml_map(node, YAML_KEYS("argv", "env", "fixed_env", "requires", "install", "transport",
                                    "interrupt", "interrupt_every_ms", "ends_own_processes", "strip_ansi",
                                    "start_timeout_ms", "setup", "setup_file", "barrier", "reseed",
                                    "variables", "fork_server", "repairs"));
    spec->argv = read_argv(image, yaml_need(node, "argv"));
    spec->env = read_env(image->arena, yaml_get(node, "env"));
    spec->fixed_env = read_env(image->arena, yaml_get(node, "fixed_env"));
    spec->tcp = yaml_choice(yaml_get(node, "transport"), "transport", YAML_KEYS("ipc", "tcp"), 0);
    spec->interrupt_by_message =
        yaml_choice(yaml_get(node, "interrupt"), "interrupt mode", YAML_KEYS("signal", "message"), 0);
    spec->interrupt_every_ms = yaml_uint(yaml_get(node, "interrupt_every_ms"), UINT32_MAX, 1000);
    spec->start_timeout_ms = yaml_uint(yaml_get(node, "start_timeout_ms"), UINT32_MAX, 300000);
    spec->ends_own_processes = yaml_bool(yaml_get(node, "ends_own_processes"), false);
    spec->repairs = yaml_bool(yaml_get(node, "repairs"), true);
    spec->strip_ansi = yaml_bool(yaml_get(node, "strip_ansi"), false);
    spec->setup = read_setup(image->arena, node);
    spec->barrier = yaml_text(yaml_get(node, "barrier"), NULL);
    spec->reseed = yaml_text(yaml_get(node, "reseed"), NULL);
    read_variables(spec, yaml_get(node, "variables"));
    if (yaml_bool(yaml_get(entry, "fork"), false)) {
        const struct yaml *server = yaml_map(yaml_need(node, "fork_server"), YAML_KEYS("argv", "unless_set"));

        spec->fork_argv = read_argv(image, yaml_need(server, "argv"));
        spec->fork_unless = yaml_texts(image->arena, yaml_get(server, "unless_set"), NULL);
    }
    language->call_vars = spec->vars_in_metadata || spec->set_var;
    language->installed = spec->argv[0] && (!spec->fork_argv || spec->fork_argv[0]) &&
                          has_files(image->arena, yaml_get(node, "requires"));

    const char *remedy = yaml_text(yaml_get(node, "install"), "install what its argv names");

    if (!language->installed && node && !node->file->error)
        log_line("the kernel for %s is not installed; %s", language->name, remedy);
}

/* A bare name is one of the shipped files in `folder`. */
static struct yaml_file *load_named(struct arena *arena, const char *folder, const char *name)
{
    const char *shipped =
        arena_adopt(arena, path_data(arena_printf(arena, "fixtures/%s/%s.yaml", folder, name)));

    return yaml_load(arena, !strchr(name, '/') && access(shipped, F_OK) == 0 ? shipped : name);
}

static void read_language(struct image *image, size_t index, const struct yaml *name,
                          const struct yaml *entry)
{
    entry = yaml_map(entry, YAML_KEYS("kernel", "prestart", "fork"));

    const struct yaml *kernel = yaml_get(entry, "kernel");

    if (name->text.len == 0 || name->text.len > LANGUAGE_MAX_CHARS ||
        strspn(name->text.ptr, "abcdefghijklmnopqrstuvwxyz0123456789_-") < name->text.len)
        yaml_fail(name, "a language's name is 1 to %d characters of [a-z0-9_-]", LANGUAGE_MAX_CHARS);
    image->languages[index].name = image->kernels[index].language = name->text.ptr;
    image->languages[index].prestart = yaml_bool(yaml_get(entry, "prestart"), false) || index == 0;
    if (kernel && kernel->kind == YAML_SCALAR) {
        struct yaml_file *file = load_named(image->arena, "kernels", fill(image->arena, kernel));
        const struct yaml *root = yaml_root(file);

        if (file->error)
            yaml_fail(kernel, "%s", file->error);
        file->includer = kernel->file;
        read_kernel(image, index, entry, root);
    } else if (kernel) {
        read_kernel(image, index, entry, kernel);
    }
}

struct image *image_load(const char *name)
{
    struct arena *arena = arena_new();
    struct image *image = ARENA_NEW(arena, struct image);
    struct yaml_file *file = load_named(arena, "images", name);
    const struct yaml *root = yaml_root(file);

    yaml_format(root, 1);
    root = yaml_map(root, YAML_KEYS("format", "languages"));
    const struct yaml *languages = yaml_map(yaml_need(root, "languages"), NULL);
    size_t prestarted = 0;

    image->arena = arena;
    image->path = arena_printf(arena, "%s:" SYSTEM_PATH, (char *)arena_adopt(arena, path_kernels("bin")));
    image->count = languages ? languages->count : 0;
    image->languages = arena_alloc(arena, image->count, sizeof(*image->languages));
    image->kernels = arena_alloc(arena, image->count, sizeof(*image->kernels));
    for (size_t i = 0; i < image->count; i++) {
        read_language(image, i, languages->keys[i], languages->items[i]);
        prestarted += image->languages[i].prestart;
    }
    if (!file->error && (image->count == 0 || !image->languages[0].installed))
        yaml_fail(languages, "the first language is the default, so its kernel must be installed");
    if (prestarted > SANDBOX_MAX_CONTEXTS)
        yaml_fail(languages, "at most %d languages can be pre-started", SANDBOX_MAX_CONTEXTS);
    if (!file->error)
        return image;
    log_line("%s", file->error);
    if (!root && access(name, F_OK) != 0)
        log_line("--image takes poly, base, poly-cold, poly-prestart, poly-r, poly-stock or the path of an "
                 "image file");
    arena_free(arena);
    return NULL;
}

void image_free(struct image *image)
{
    if (image)
        arena_free(image->arena);
}
