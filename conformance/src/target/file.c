/* A target file; docs/targets.md lists its keys. */
#include <errno.h>
#include <libgen.h>
#include <openssl/sha.h>
#include <string.h>

#include "common/bytes.h"
#include "common/file.h"
#include "target/launch.h"

enum { MAX_SANDBOXES = 256, MAX_CONTEXTS = 1024, MAX_TIMEOUT_MS = 24 * 3600 * 1000 };

static const char *const target_keys[] = {
    "format",
    "name",
    "contract",
    "image",
    "features",
    "url",
    "hooks_url",
    "commands_url",
    "disposable",
    "create",
    "destroy",
    "pause",
    "resume",
    "token",
    "headers",
    "proxy",
    "ca_file",
    "emulated",
    "command_timeout_ms",
    "max_sandboxes",
    "max_contexts",
    "time_scale",
    NULL,
};

const char *secret_read(struct arena *arena, const char *path, const char **secret)
{
    size_t len = 0;
    const char *bytes = arena_adopt(arena, file_read(path, MAX_SECRET_BYTES, &len));

    if (!bytes)
        return arena_printf(arena, "%s: %s", path, strerror(errno));
    size_t mark = str_starts(str_from(bytes), "\xef\xbb\xbf") ? 3 : 0;
    struct str text = str_trim((struct str){ bytes + mark, len - mark });

    if (text.len == 0 || str_has_nul(text) || memchr(text.ptr, '\n', text.len))
        return arena_printf(arena, "%s: expected one line of UTF-8 text", path);
    *secret = arena_dup(arena, text);
    return NULL;
}

static const char *read_path(const struct target *target, const struct yaml *node)
{
    const char *path = yaml_text(node, NULL);

    return !path || path[0] == '/' ? path
                                   : arena_printf(target->arena, "%s/%s", target->launch->folder, path);
}

static const char *read_secret(const struct target *target, const struct yaml *node)
{
    if (!node || node->kind != YAML_MAP)
        return yaml_text(node, NULL);
    yaml_map(node, YAML_KEYS("env", "file", "prefix"));
    const char *name = yaml_text(yaml_get(node, "env"), NULL),
               *path = read_path(target, yaml_get(node, "file"));
    const char *value = name ? getenv(name) : NULL;
    const char *problem = path ? secret_read(target->arena, path, &value) : NULL;

    if (!name == !path)
        yaml_fail(node, "expected either 'env' or 'file'");
    else if (problem)
        yaml_fail(node, "%s", problem);
    else if (!value || !*value)
        yaml_fail(node, "the variable %s is not set", name);
    return arena_printf(target->arena, "%s%s", yaml_text(yaml_get(node, "prefix"), ""), value ? value : "");
}

static const char *read_url(const struct yaml *node, enum dialect want, const char *why)
{
    const char *url = yaml_text(node, NULL);
    enum dialect dialect = want;

    if (url && (!url_dialect(url, &dialect) || dialect != want))
        yaml_fail(node, "expected a URL that starts with %s:// or %ss://%s", dialect_names[want],
                  dialect_names[want], why);
    return url;
}

static void read_endpoint(struct target *target, const struct yaml *root)
{
    struct endpoint *endpoint = &target->launch->endpoint;
    const struct yaml *headers = yaml_map(yaml_get(root, "headers"), NULL);
    size_t count = headers ? headers->count : 0;
    struct pair *pairs = arena_alloc(target->arena, count + 1, sizeof(*pairs));

    for (size_t i = 0; i < count; i++)
        pairs[i] = (struct pair){ headers->keys[i]->text, str_from(read_secret(target, headers->items[i])) };
    *endpoint = (struct endpoint){
        .url = read_url(yaml_get(root, "url"), target->dialect, ", as the contract calls for"),
        .hooks_url = read_url(yaml_get(root, "hooks_url"), DIALECT_HTTP, ""),
        .commands_url = read_url(yaml_get(root, "commands_url"), DIALECT_HTTP, ""),
        .token = read_secret(target, yaml_get(root, "token")),
        .headers = pairs,
        .header_count = count,
        .ca_file = read_path(target, yaml_get(root, "ca_file")),
        .proxy = read_secret(target, yaml_get(root, "proxy")),
    };
}

static const char **read_command(struct arena *arena, const struct yaml *node)
{
    if (node && yaml_length(node) == 0)
        yaml_fail(node, "expected a command");
    if (!node || node->kind == YAML_LIST)
        return node ? yaml_texts(arena, node, NULL) : NULL;
    const char **argv = arena_alloc(arena, 4, sizeof(*argv));

    argv[0] = "/bin/sh";
    argv[1] = "-c";
    argv[2] = yaml_text(node, "");
    return argv;
}

static uint64_t read_limit(const struct yaml *node, uint64_t max, uint64_t fallback)
{
    uint64_t limit = yaml_uint(node, max, fallback);

    if (limit == 0)
        yaml_fail(node, "this limit cannot be 0");
    return limit;
}

static void read_launch(struct target *target, const struct yaml *root)
{
    struct launch *launch = target->launch;

    launch->create = read_command(target->arena, yaml_get(root, "create"));
    launch->destroy = read_command(target->arena, yaml_get(root, "destroy"));
    launch->pause = read_command(target->arena, yaml_get(root, "pause"));
    launch->resume = read_command(target->arena, yaml_get(root, "resume"));
    launch->timeout_ms = read_limit(yaml_get(root, "command_timeout_ms"), MAX_TIMEOUT_MS, launch->timeout_ms);
    target->launched = launch->create != NULL;
    if (target->launched == (launch->endpoint.url != NULL))
        yaml_fail(root, "a target has either a 'url' or a 'create' command");
    if (launch->destroy)
        yaml_need(root, "create");
    if (launch->pause || launch->resume)
        yaml_need(root, launch->pause ? "resume" : "pause");
    target->max_sandboxes = read_limit(yaml_get(root, "max_sandboxes"), MAX_SANDBOXES, 2);
    target->max_contexts = read_limit(yaml_get(root, "max_contexts"), MAX_CONTEXTS, target->max_contexts);
}

/* Two releases' files may well give one name. */
static const char *digest_of(struct arena *arena, const char *path)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    size_t len;
    char *text = file_read(path, YAML_MAX_BYTES, &len), *hex = NULL;

    if (text) {
        hex = arena_alloc(arena, 2 * sizeof(digest) + 1, 1);
        hex_encode(SHA256((const unsigned char *)text, len, digest), sizeof(digest), hex);
    }
    free(text);
    return hex;
}

const char *target_file_read(struct target *target, const char *path, const struct contracts *contracts)
{
    struct arena *arena = target->arena;
    struct yaml_file *file = yaml_load(arena, path);
    const struct yaml *root = yaml_root(file);

    yaml_format(root, 1);
    yaml_map(root, target_keys);
    int index = yaml_choice(yaml_need(root, "contract"), "contract", contracts->names, -1);
    const struct contract *contract = &contracts->items[index < 0 ? 0 : index];

    if (index < 0)
        yaml_excuse(yaml_get(root, "url"));
    target->launch->folder = dirname(arena_dup(arena, str_from(path)));
    target->contract = contract->name;
    target->dialect = contract->dialect;
    target->name = yaml_text(yaml_get(root, "name"), path);
    target->file_sha256 = digest_of(arena, path);
    target->image = yaml_text(yaml_get(root, "image"), NULL);
    target->features = features_read(arena, yaml_need(root, "features"));
    target->emulated = yaml_bool(yaml_get(root, "emulated"), false);
    target->time_scale = yaml_number(yaml_get(root, "time_scale"), 1);
    if (target->time_scale <= 0 || target->time_scale > TARGET_MAX_TIME_SCALE)
        yaml_fail(yaml_get(root, "time_scale"), "expected a number above 0, up to %d", TARGET_MAX_TIME_SCALE);
    read_endpoint(target, root);
    read_launch(target, root);
    target->guest = !yaml_bool(yaml_get(root, "disposable"), false) && !target->launched;
    return file->error;
}
