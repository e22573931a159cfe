/* One driver process. Any number of threads may have a request with it at once; a thread of its own
 * reads the answers. */
#pragma once

#include <jansson.h>
#include <sys/queue.h>
#include <sys/types.h>

#include "common/arena.h"

struct driver;

/* A request that awaits its reply. */
struct exchange {
    int fd; /* readable when driver_poll() has news */

    json_int_t id;
    bool output;
    json_t *reply;
    LIST_ENTRY(exchange) link;
};

enum driver_news { DRIVER_SILENT, DRIVER_OUTPUT, DRIVER_REPLIED, DRIVER_GONE };

/* Starts the process and waits for its greeting. The driver takes over `arena`, which holds `envp`.
 * On NULL, `*error` is a message for the caller to free. */
struct driver *driver_start(char *const *argv, struct arena *arena, char *const *envp, char **error);
struct driver *driver_hold(struct driver *driver);
/* The last release ends the process and all that it started. Accepts NULL. */
void driver_release(struct driver *driver);

const json_t *driver_hello(const struct driver *driver);
char *const *driver_environment(const struct driver *driver);
pid_t driver_pid(const struct driver *driver);
/* False once it has ended, broken the protocol or left a request unanswered. */
bool driver_usable(struct driver *driver);
/* Why it is gone, with the end of its stderr. The caller frees it. */
char *driver_obituary(struct driver *driver);

/* Takes over `request`, gives it an id and sends it. driver_end() must follow. */
void driver_begin(struct driver *driver, struct exchange *exchange, json_t *request);
/* Reports the first output once, and then the reply, which is in `exchange` until driver_end(). */
enum driver_news driver_poll(struct driver *driver, struct exchange *exchange);
/* Asks the driver to cancel the request. True if it had replied within `wait_ms`. */
bool driver_cancel(struct driver *driver, struct exchange *exchange, int wait_ms);
void driver_end(struct driver *driver, struct exchange *exchange);

/* All of an exchange. Returns the reply, or NULL with a message in `*error` for the caller to free. */
json_t *driver_ask(struct driver *driver, json_t *request, int wait_ms, char **error);
