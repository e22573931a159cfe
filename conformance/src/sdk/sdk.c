#include "sdk/sdk.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "common/json.h"
#include "sdk/catalog.h"
#include "sdk/fence.h"
#include "sdk/pool.h"

enum { PROTOCOL = 1, MAX_IDLE = 16 };

struct sdk {
    struct arena *arena;
    char **argv;
    json_t *hello;
    const char *name, *version, *family, *dialect;
    int closed_port, closed_fd;

    pthread_mutex_t lock;
    struct driver *idle[MAX_IDLE];
    size_t idle_count;
};

static bool is_one_of(const char *text, const char *const *names)
{
    for (; *names; names++)
        if (strcmp(text, *names) == 0)
            return true;
    return false;
}

/* NULL, or what is wrong with the greeting. */
static char *read_hello(struct sdk *sdk)
{
    json_error_t error;
    json_t *capabilities;
    int protocol;

    if (json_unpack_ex(sdk->hello, &error, 0, "{si ss ss ss ss so}", "protocol", &protocol, "sdk", &sdk->name,
                       "version", &sdk->version, "family", &sdk->family, "dialect", &sdk->dialect,
                       "capabilities", &capabilities) != 0)
        return xasprintf("the driver's greeting is incomplete: %s", error.text);
    if (protocol != PROTOCOL)
        return xasprintf("the driver speaks protocol %d, and this cellcheck speaks %d", protocol, PROTOCOL);
    if (!is_one_of(sdk->family, (const char *[]){ "rayito", "rayito-e2b", "e2b", "cube", "jupyter", NULL }))
        return xstrdup("the driver's family must be rayito, rayito-e2b, e2b or cube");
    if (!is_one_of(sdk->dialect, (const char *[]){ "grpc", "http", "none", NULL }))
        return xstrdup("the driver's dialect must be grpc or http");
    return json_is_array(capabilities) ? NULL : xstrdup("the driver's capabilities must be a list");
}

struct sdk *sdk_new(const struct sdk_choice *choice, char **error)
{
    struct sdk *sdk = NEW(struct sdk);
    struct driver *first;

    *sdk = (struct sdk){ .arena = arena_new(), .lock = PTHREAD_MUTEX_INITIALIZER };
    sdk->closed_fd = fence_reserve_port(&sdk->closed_port);
    if (sdk->closed_fd < 0) {
        *error = xasprintf("cannot reserve a port: %s", strerror(errno));
        goto fail;
    }
    sdk->argv = catalog_command(sdk->arena, choice, error);
    if (!sdk->argv || !(first = pool_take(sdk, NULL, error)))
        goto fail;
    sdk->hello = json_deep_copy(driver_hello(first));
    pool_return(sdk, first);
    if (!(*error = read_hello(sdk)))
        return sdk;
fail:
    sdk_free(sdk);
    return NULL;
}

void sdk_free(struct sdk *sdk)
{
    if (!sdk)
        return;
    while (sdk->idle_count > 0)
        driver_release(sdk->idle[--sdk->idle_count]);
    if (sdk->closed_fd >= 0)
        close(sdk->closed_fd);
    json_decref(sdk->hello);
    arena_free(sdk->arena);
    free(sdk);
}

struct driver *pool_take(struct sdk *sdk, const struct endpoint *endpoint, char **error)
{
    struct arena *arena = arena_new();
    char **envp = fence_environment(arena, endpoint, sdk->closed_port);

    for (;;) {
        pthread_mutex_lock(&sdk->lock);
        struct driver *driver = sdk->idle_count > 0 ? sdk->idle[--sdk->idle_count] : NULL;
        pthread_mutex_unlock(&sdk->lock);

        if (!driver)
            return driver_start(sdk->argv, arena, envp, error);
        if (driver_usable(driver) && fence_equal(driver_environment(driver), envp)) {
            arena_free(arena);
            return driver;
        }
        driver_release(driver);
    }
}

void pool_return(struct sdk *sdk, struct driver *driver)
{
    pthread_mutex_lock(&sdk->lock);
    bool kept = sdk->idle_count < MAX_IDLE;

    if (kept)
        sdk->idle[sdk->idle_count++] = driver;
    pthread_mutex_unlock(&sdk->lock);
    if (!kept)
        driver_release(driver);
}

const char *sdk_name(const struct sdk *sdk)
{
    return sdk->name;
}

const char *sdk_version(const struct sdk *sdk)
{
    return sdk->version;
}

const char *sdk_family(const struct sdk *sdk)
{
    return sdk->family;
}

enum dialect sdk_dialect(const struct sdk *sdk)
{
    return strcmp(sdk->dialect, "http") == 0 ? DIALECT_HTTP : DIALECT_GRPC;
}

bool sdk_is_standalone(const struct sdk *sdk)
{
    return strcmp(sdk->dialect, "none") == 0;
}

bool sdk_can(const struct sdk *sdk, const char *capability)
{
    json_t *declared;
    size_t i;

    json_array_foreach(json_object_get(sdk->hello, "capabilities"), i, declared)
        if (str_is(json_str(declared), capability))
            return true;
    return false;
}
