#include "transport/envd.h"

#include <errno.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/clock.h"
#include "common/json.h"
#include "common/log.h"
#include "transport/pairs.h"

enum { MAX_REQUEST_BYTES = 64 << 10 };

static const struct mode {
    const char *name;
    int status;       /* 0 for no answer */
    const char *body; /* NULL for the variables */
    bool refuses;
} modes[] = {
    { .name = "ok", .status = 200 },
    { .name = "absent", .refuses = true },
    { .name = "hang" },
    { .name = "garbage", .status = 200, .body = "<html>not JSON</html>" },
    { .name = "null", .status = 200, .body = "null" },
    { .name = "array", .status = 200, .body = "[1]" },
    { .name = "number", .status = 200, .body = "{\"HUE\":1}" },
    { .name = "unauthorized", .status = 401, .body = "{\"code\":401,\"message\":\"unauthorized access\"}" },
    { .name = "error", .status = 500, .body = "{\"code\":500,\"message\":\"internal error\"}" },
};

/* A request whose answer is delayed. */
struct held {
    struct envd *envd;
    struct evhttp_request *request;
    struct event *timer;
    LIST_ENTRY(held) link;
};

/* The serving thread has all this to itself; a change stops it first, and starts another after. */
struct envd {
    pthread_mutex_t changing;
    pthread_t thread;
    struct event_base *base;
    struct event *stop;
    struct evhttp *http; /* NULL while absent */
    int keeper;          /* bound but never listening, so that the port stays ours */
    struct sockaddr_in address;
    char *url;

    const struct mode *mode;
    uint64_t delay_ms, requests;
    json_t *envs;
    LIST_HEAD(, held) held;
};

static const struct mode *find_mode(const char *name)
{
    for (size_t i = 0; i < COUNT(modes); i++)
        if (strcmp(modes[i].name, name) == 0)
            return &modes[i];
    return NULL;
}

bool envd_has_mode(const char *name)
{
    return find_mode(name) != NULL;
}

static void answer(struct held *held, const struct mode *mode)
{
    struct evhttp_request *request = held->request;
    struct evbuffer *body = evhttp_request_get_output_buffer(request);

    if (mode->body)
        buffer_add(body, str_from(mode->body));
    else
        json_append(body, held->envd->envs, 0);
    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type", "application/json");
    evhttp_send_reply(request, mode->status, NULL, NULL);
    LIST_REMOVE(held, link);
    event_free(held->timer);
    free(held);
}

static void on_delay_over(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct held *held = arg;

    answer(held, held->envd->mode);
}

static void on_envs(struct evhttp_request *request, void *arg)
{
    struct envd *envd = arg;
    struct held *held = NEW(struct held);
    struct timeval delay = clock_timeval(envd->delay_ms);

    *held = (struct held){ .envd = envd, .request = request };
    held->timer = must(evtimer_new(envd->base, on_delay_over, held));
    LIST_INSERT_HEAD(&envd->held, held, link);
    envd->requests++;
    if (envd->mode->status)
        evtimer_add(held->timer, &delay);
}

/* evhttp frees a request only once it has been answered, even if its client has left. */
static void fail_held(struct envd *envd)
{
    for (struct held *held = LIST_FIRST(&envd->held), *next; held; held = next) {
        next = LIST_NEXT(held, link);
        answer(held, find_mode("error"));
    }
}

static bool start_listening(struct envd *envd)
{
    unsigned flags = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE;
    struct evconnlistener *listener = evconnlistener_new_bind(
        envd->base, NULL, NULL, flags, -1, (struct sockaddr *)&envd->address, sizeof(envd->address));

    if (!listener)
        return false;
    setsockopt(evconnlistener_get_fd(listener), IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    envd->http = must(evhttp_new(envd->base));
    evhttp_set_max_headers_size(envd->http, MAX_REQUEST_BYTES);
    evhttp_set_max_body_size(envd->http, MAX_REQUEST_BYTES);
    evhttp_set_allowed_methods(envd->http, EVHTTP_REQ_GET);
    evhttp_set_cb(envd->http, "/envs", on_envs, envd);
    must(evhttp_bind_listener(envd->http, listener));
    return true;
}

static void stop_listening(struct envd *envd)
{
    if (envd->http)
        evhttp_free(envd->http);
    envd->http = NULL;
}

static void on_stop(evutil_socket_t fd, UNUSED short what, void *base)
{
    eventfd_read(fd, &(eventfd_t){ 0 });
    event_base_loopbreak(base);
}

static void *serve(void *base)
{
    event_base_dispatch(base);
    return NULL;
}

static void start_thread(struct envd *envd)
{
    if (pthread_create(&envd->thread, NULL, serve, envd->base) != 0)
        abort();
}

static void stop_thread(struct envd *envd)
{
    eventfd_write(event_get_fd(envd->stop), 1);
    pthread_join(envd->thread, NULL);
}

static bool keep_port(struct envd *envd)
{
    struct sockaddr *address = (struct sockaddr *)&envd->address;
    socklen_t len = sizeof(envd->address);

    envd->address = (struct sockaddr_in){ .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    envd->keeper = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return envd->keeper >= 0 && bind(envd->keeper, address, len) == 0 &&
           getsockname(envd->keeper, address, &len) == 0 &&
           evutil_make_listen_socket_reuseable(envd->keeper) == 0;
}

struct envd *envd_start(const struct pair *envs, size_t env_count)
{
    struct envd *envd = NEW(struct envd);
    int stop_fd = -1;

    envd->base = must(event_base_new());
    if (!keep_port(envd) || !start_listening(envd) || (stop_fd = eventfd(0, EFD_CLOEXEC)) < 0) {
        int cause = errno;

        stop_listening(envd);
        close(envd->keeper);
        event_base_free(envd->base);
        free(envd);
        errno = cause;
        return NULL;
    }
    envd->url = xasprintf("http://127.0.0.1:%d", ntohs(envd->address.sin_port));
    envd->mode = find_mode("ok");
    envd->envs = pairs_json(envs, env_count);
    envd->stop = must(event_new(envd->base, stop_fd, EV_READ | EV_PERSIST, on_stop, envd->base));
    event_add(envd->stop, NULL);
    pthread_mutex_init(&envd->changing, NULL);
    start_thread(envd);
    return envd;
}

void envd_stop(struct envd *envd)
{
    if (!envd)
        return;

    int stop_fd = event_get_fd(envd->stop);

    stop_thread(envd);
    fail_held(envd);
    stop_listening(envd);
    event_free(envd->stop);
    event_base_free(envd->base);
    close(stop_fd);
    close(envd->keeper);
    pthread_mutex_destroy(&envd->changing);
    json_decref(envd->envs);
    free(envd->url);
    free(envd);
}

const char *envd_url(const struct envd *envd)
{
    return envd->url;
}

static void change_mode(struct envd *envd, const struct mode *mode, uint64_t delay_ms)
{
    fail_held(envd);
    envd->mode = mode;
    envd->delay_ms = delay_ms;
    if (mode->refuses)
        stop_listening(envd);
    else if (!envd->http && !start_listening(envd))
        log_line("the stand-in envd cannot listen again: %s", strerror(errno));
}

uint64_t envd_apply(struct envd *envd, const struct step *step)
{
    const struct mode *mode = step->name ? find_mode(step->name) : NULL;

    pthread_mutex_lock(&envd->changing);
    stop_thread(envd);

    uint64_t requests = envd->requests;

    envd->requests = 0;
    if (step->envs) {
        json_decref(envd->envs);
        envd->envs = pairs_json(step->envs, step->env_count);
    }
    if (mode)
        change_mode(envd, mode, step->delay_ms);
    start_thread(envd);
    pthread_mutex_unlock(&envd->changing);
    return requests;
}
