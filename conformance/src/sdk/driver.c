#include "sdk/driver.h"

#include <err.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/clock.h"
#include "common/json.h"
#include "transport/bounds.h"
#include "transport/latch.h"
#include "transport/untrusted.h"

enum {
    GREETING_MS = 60000,
    SEND_MS = 30000,
    FAREWELL_MS = 3000,
    READ_BYTES = 256 << 10,
    STDERR_SHOWN_BYTES = 1500,
};

struct driver {
    struct arena *arena;
    char *const *envp;
    pid_t pid;
    int socket, stderr_fd;
    json_t *hello;
    atomic_int holders;
    pthread_t reader;
    struct latch *gone; /* set as the reader ends */
    const char *cause;  /* set before `gone` */

    pthread_mutex_t sending;
    pthread_mutex_t lock; /* guards what follows, and the exchanges' `output` and `reply` */
    LIST_HEAD(, exchange) exchanges;
    json_int_t last_id;
    bool unanswered;
};

/* The greeting has no id, and counts as the reply to exchange 0. */
static bool deliver(struct driver *driver, struct str line)
{
    json_t *message = untrusted_parse(line);
    double id = json_number_value(json_object_get(message, "id"));
    bool valid = json_is_object(message);
    struct exchange *exchange;

    pthread_mutex_lock(&driver->lock);
    LIST_FOREACH(exchange, &driver->exchanges, link) {
        if (!valid || exchange->reply || (double)exchange->id != id)
            continue;
        if (json_object_get(message, "event")) {
            exchange->output = true;
        } else {
            exchange->reply = message;
            message = NULL;
        }
        eventfd_write(exchange->fd, 1);
        break;
    }
    pthread_mutex_unlock(&driver->lock);
    json_decref(message);
    return valid;
}

/* Returns why no more can be read. */
static const char *read_lines(struct driver *driver, struct evbuffer *line, char *block)
{
    ssize_t got;

    while ((got = TEMP_FAILURE_RETRY(read(driver->socket, block, READ_BYTES))) > 0) {
        const char *rest = block, *end = block + got, *newline;

        while ((newline = memchr(rest, '\n', end - rest))) {
            buffer_add(line, (struct str){ rest, newline - rest });
            if (!deliver(driver, buffer_str(line)))
                return "wrote a line that is not a JSON object";
            evbuffer_drain(line, evbuffer_get_length(line));
            rest = newline + 1;
        }
        buffer_add(line, (struct str){ rest, end - rest });
        if (evbuffer_get_length(line) > LIMIT_OUTPUT_BYTES)
            return "wrote a line of more than 512 MiB";
    }
    return "ended";
}

static void *read_answers(void *arg)
{
    struct driver *driver = arg;
    struct evbuffer *line = buffer_new();
    char *block = xmalloc(READ_BYTES);
    struct exchange *exchange;

    driver->cause = read_lines(driver, line, block);
    evbuffer_free(line);
    free(block);
    pthread_mutex_lock(&driver->lock);
    latch_set(driver->gone);
    LIST_FOREACH(exchange, &driver->exchanges, link)
        eventfd_write(exchange->fd, 1);
    pthread_mutex_unlock(&driver->lock);
    return NULL;
}

/* Takes over `message`. If the driver does not take it, the reader ends and tells every exchange. */
static void send_line(struct driver *driver, json_t *message)
{
    struct evbuffer *line = buffer_new();

    json_append(line, message, JSON_ENSURE_ASCII);
    json_decref(message);
    buffer_add(line, STR("\n"));
    pthread_mutex_lock(&driver->sending);
    for (struct str rest = buffer_str(line); rest.len > 0;) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(driver->socket, rest.ptr, rest.len, MSG_NOSIGNAL));

        if (sent < 0) {
            shutdown(driver->socket, SHUT_RDWR);
            break;
        }
        rest = (struct str){ rest.ptr + sent, rest.len - sent };
    }
    pthread_mutex_unlock(&driver->sending);
    evbuffer_free(line);
}

static void enlist(struct driver *driver, struct exchange *exchange)
{
    *exchange = (struct exchange){ .fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK) };
    if (exchange->fd < 0)
        err(2, "eventfd");
    pthread_mutex_lock(&driver->lock);
    exchange->id = driver->last_id++;
    LIST_INSERT_HEAD(&driver->exchanges, exchange, link);
    if (latch_is_set(driver->gone))
        eventfd_write(exchange->fd, 1);
    pthread_mutex_unlock(&driver->lock);
}

void driver_begin(struct driver *driver, struct exchange *exchange, json_t *request)
{
    enlist(driver, exchange);
    json_object_set_new(request, "id", json_integer(exchange->id));
    send_line(driver, request);
}

enum driver_news driver_poll(struct driver *driver, struct exchange *exchange)
{
    enum driver_news news = DRIVER_SILENT;
    eventfd_t ignored;

    pthread_mutex_lock(&driver->lock);
    if (exchange->output)
        news = DRIVER_OUTPUT;
    else if (exchange->reply)
        news = DRIVER_REPLIED;
    else if (latch_is_set(driver->gone))
        news = DRIVER_GONE;
    else
        eventfd_read(exchange->fd, &ignored);
    exchange->output = false;
    pthread_mutex_unlock(&driver->lock);
    return news;
}

static bool await_reply(struct driver *driver, struct exchange *exchange, int wait_ms)
{
    uint64_t deadline = clock_monotonic_ms() + wait_ms, now;
    enum driver_news news;

    while ((news = driver_poll(driver, exchange)) < DRIVER_REPLIED && (now = clock_monotonic_ms()) < deadline)
        poll(&(struct pollfd){ exchange->fd, POLLIN, 0 }, 1, (int)(deadline - now));
    return news == DRIVER_REPLIED;
}

bool driver_cancel(struct driver *driver, struct exchange *exchange, int wait_ms)
{
    send_line(driver, json_pack("{sI ss}", "id", exchange->id, "op", "cancel"));
    return await_reply(driver, exchange, wait_ms);
}

void driver_end(struct driver *driver, struct exchange *exchange)
{
    pthread_mutex_lock(&driver->lock);
    LIST_REMOVE(exchange, link);
    driver->unanswered |= !exchange->reply;
    pthread_mutex_unlock(&driver->lock);
    close(exchange->fd);
    json_decref(exchange->reply);
}

static json_t *conclude(struct driver *driver, struct exchange *exchange, int wait_ms, char **error)
{
    json_t *reply = await_reply(driver, exchange, wait_ms) ? json_incref(exchange->reply) : NULL;

    driver_end(driver, exchange);
    if (!reply)
        *error = driver_obituary(driver);
    return reply;
}

json_t *driver_ask(struct driver *driver, json_t *request, int wait_ms, char **error)
{
    struct exchange exchange;

    driver_begin(driver, &exchange, request);
    return conclude(driver, &exchange, wait_ms, error);
}

/* In a process group of its own, so that Ctrl-C leaves it able to clean up for the harness. */
static int spawn(struct driver *driver, char *const *argv, int socket)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t all, none;

    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, driver->stderr_fd, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    int failure = posix_spawn(&driver->pid, argv[0], &files, &attributes, argv, driver->envp);

    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static void free_driver(struct driver *driver)
{
    close(driver->socket);
    close(driver->stderr_fd);
    latch_free(driver->gone);
    json_decref(driver->hello);
    arena_free(driver->arena);
}

struct driver *driver_start(char *const *argv, struct arena *arena, char *const *envp, char **error)
{
    struct driver *driver = ARENA_NEW(arena, struct driver);
    struct timeval patience = clock_timeval(SEND_MS);
    struct exchange greeting;
    int ends[2], stderr_fd = memfd_create("driver-stderr", MFD_CLOEXEC);

    if (stderr_fd < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        err(2, "cannot start a driver");
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
    *driver = (struct driver){ .arena = arena,
                               .envp = envp,
                               .socket = ends[0],
                               .stderr_fd = stderr_fd,
                               .holders = 1,
                               .gone = latch_new(),
                               .sending = PTHREAD_MUTEX_INITIALIZER,
                               .lock = PTHREAD_MUTEX_INITIALIZER };

    int failure = spawn(driver, argv, ends[1]);

    close(ends[1]);
    if (failure) {
        *error = xasprintf("cannot start the driver: %s: %s", argv[0], strerror(failure));
        free_driver(driver);
        return NULL;
    }
    enlist(driver, &greeting);
    if ((errno = pthread_create(&driver->reader, NULL, read_answers, driver)))
        err(2, "cannot start a thread");
    driver->hello = conclude(driver, &greeting, GREETING_MS, error);
    if (driver->hello)
        return driver;
    driver_release(driver);
    return NULL;
}

struct driver *driver_hold(struct driver *driver)
{
    driver->holders++;
    return driver;
}

void driver_release(struct driver *driver)
{
    if (!driver || --driver->holders > 0)
        return;
    shutdown(driver->socket, SHUT_WR);
    poll(&(struct pollfd){ latch_fd(driver->gone), POLLIN, 0 }, 1, FAREWELL_MS);
    kill(-driver->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(driver->pid, NULL, 0));
    shutdown(driver->socket, SHUT_RDWR);
    pthread_join(driver->reader, NULL);
    free_driver(driver);
}

const json_t *driver_hello(const struct driver *driver)
{
    return driver->hello;
}

char *const *driver_environment(const struct driver *driver)
{
    return driver->envp;
}

pid_t driver_pid(const struct driver *driver)
{
    return driver->pid;
}

bool driver_usable(struct driver *driver)
{
    pthread_mutex_lock(&driver->lock);
    bool usable = !driver->unanswered && !latch_is_set(driver->gone);
    pthread_mutex_unlock(&driver->lock);
    return usable;
}

char *driver_obituary(struct driver *driver)
{
    char tail[STDERR_SHOWN_BYTES];
    off_t size = lseek(driver->stderr_fd, 0, SEEK_CUR);
    ssize_t got = pread(driver->stderr_fd, tail, sizeof(tail),
                        size > STDERR_SHOWN_BYTES ? size - STDERR_SHOWN_BYTES : 0);
    struct str said = str_trim((struct str){ tail, got > 0 ? got : 0 });

    return xasprintf("the driver %s%s%.*s", latch_is_set(driver->gone) ? driver->cause : "did not answer",
                     said.len ? "; its stderr ends with: " : "", (int)said.len, said.ptr);
}
