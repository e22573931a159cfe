#include "jupyter/connection.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/bytes.h"
#include "common/file.h"
#include "common/json.h"
#include "common/mem.h"

enum { KEY_DIGITS = 64, MAX_FILE_BYTES = 64 * 1024 };

static const char *const port_keys[JUPYTER_CHANNELS] = {
    [JUPYTER_SHELL] = "shell_port",     [JUPYTER_IOPUB] = "iopub_port",  [JUPYTER_STDIN] = "stdin_port",
    [JUPYTER_CONTROL] = "control_port", [JUPYTER_HEARTBEAT] = "hb_port",
};

static struct jupyter_connection *connection_new(bool ipc, struct str ip, struct str key)
{
    struct jupyter_connection *connection = NEW(struct jupyter_connection);

    *connection = (struct jupyter_connection){ .ipc = ipc, .ip = str_dup(ip), .key = str_dup(key) };
    for (int i = 0; i < JUPYTER_CHANNELS; i++) {
        connection->ports[i] = i + 1;
        connection->reservations[i] = -1;
    }
    return connection;
}

/* A socket that is bound but does not listen keeps its port from being handed out again, even as the
 * source port of our own retries. With SO_REUSEADDR on both, the kernel can still bind it by number. */
static bool reserve_port(int *reservation, int *port)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof(address);
    int on = 1, fd = *reservation = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0 || bind(fd, (struct sockaddr *)&address, size) != 0 ||
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0)
        return false;
    *port = ntohs(address.sin_port);
    return true;
}

struct jupyter_connection *jupyter_connection_new(const char *ipc_prefix)
{
    char key[KEY_DIGITS + 1];

    random_hex(key, KEY_DIGITS);
    struct jupyter_connection *connection =
        connection_new(ipc_prefix != NULL, str_from(ipc_prefix ? ipc_prefix : "127.0.0.1"), str_from(key));

    for (int i = 0; !connection->ipc && i < JUPYTER_CHANNELS; i++) {
        if (!reserve_port(&connection->reservations[i], &connection->ports[i])) {
            int error = errno;

            jupyter_connection_free(connection);
            errno = error;
            return NULL;
        }
    }
    return connection;
}

/* NULL if the file is usable. */
static const char *fault_of(const json_t *file)
{
    struct str transport = json_get_str(file, "transport"), scheme = json_get_str(file, "signature_scheme");

    if (!json_is_object(file))
        return "it is not a JSON object";
    if (!str_is(transport, "tcp") && !str_is(transport, "ipc"))
        return "its transport is neither tcp nor ipc";
    if (json_get_str(file, "ip").len == 0 || !json_is_string(json_object_get(file, "key")))
        return "it lacks ip or key";
    if (scheme.len > 0 && !str_is(scheme, "hmac-sha256"))
        return "its signature_scheme is not hmac-sha256";
    for (int i = 0; i < JUPYTER_CHANNELS; i++) {
        json_int_t port = json_integer_value(json_object_get(file, port_keys[i]));

        if (port < 1 || port > UINT16_MAX)
            return "one of its five ports is missing or out of range";
    }
    return NULL;
}

struct jupyter_connection *jupyter_connection_read(const char *path, const char **why)
{
    struct jupyter_connection *connection = NULL;
    size_t len;
    char *text = file_read(path, MAX_FILE_BYTES, &len);

    if (!text) {
        *why = strerror(errno);
        return NULL;
    }
    json_t *file = json_parse((struct str){ text, len }, NULL);

    *why = fault_of(file);
    if (!*why) {
        connection = connection_new(str_is(json_get_str(file, "transport"), "ipc"), json_get_str(file, "ip"),
                                    json_get_str(file, "key"));
        for (int i = 0; i < JUPYTER_CHANNELS; i++)
            connection->ports[i] = (int)json_integer_value(json_object_get(file, port_keys[i]));
    }
    json_decref(file);
    free(text);
    return connection;
}

bool jupyter_connection_write(const struct jupyter_connection *connection, const char *path)
{
    json_t *file = must(json_pack("{ss so ss ss}", "transport", connection->ipc ? "ipc" : "tcp", "ip",
                                  json_text(str_from(connection->ip)), "key", connection->key,
                                  "signature_scheme", "hmac-sha256"));

    for (int i = 0; i < JUPYTER_CHANNELS; i++)
        json_object_set_new(file, port_keys[i], json_integer(connection->ports[i]));
    char *text = must(json_dumps(file, JSON_COMPACT));
    bool written = file_write(path, str_from(text), 0600);

    free(text);
    json_decref(file);
    return written;
}

char *jupyter_connection_endpoint(const struct jupyter_connection *connection, enum jupyter_channel channel)
{
    return xasprintf(connection->ipc ? "ipc://%s-%d" : "tcp://%s:%d", connection->ip,
                     connection->ports[channel]);
}

void jupyter_connection_free(struct jupyter_connection *connection)
{
    if (!connection)
        return;
    for (int i = 0; i < JUPYTER_CHANNELS; i++) {
        if (connection->reservations[i] >= 0)
            close(connection->reservations[i]);
    }
    free(connection->ip);
    free(connection->key);
    free(connection);
}
